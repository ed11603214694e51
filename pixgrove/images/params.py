"""Where the images and their labels are."""

from typing import Annotated

from pydantic import Field

from pixgrove.schema import Params


class DataParams(Params):
    source: Annotated[str, Field(min_length=1)]
    labels: str | None
