"""How many groups are found without labels."""

from typing import Annotated, Literal

from pydantic import Field

from pixgrove.schema import Params

MOST_GROUPS = 5000


class GroupsParams(Params):
    k: Literal["auto", "classes"] | Annotated[int, Field(ge=1, le=MOST_GROUPS)]
