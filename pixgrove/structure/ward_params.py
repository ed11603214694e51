"""Where the class tree is cut."""

from typing import Annotated

from pydantic import Field

from pixgrove.schema import Params, Several


class DendrogramParams(Params):
    counts: list[Several]
    heights: list[Annotated[float, Field(gt=0, lt=1)]]
    text_weight: Annotated[float, Field(ge=0, le=1)]
    text_model: str
