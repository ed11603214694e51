"""Params of the handcrafted features."""

from typing import Annotated

from pydantic import Field

from pixgrove.schema import Count, Params, Several


class HandcraftedParams(Params):
    size: Annotated[int, Field(ge=8, le=64)]
    cells: Annotated[Several, Field(le=8)]
    orientations: Count
