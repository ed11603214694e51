"""Params of the raw pixels."""

from typing import Annotated

from pydantic import Field

from pixgrove.schema import Params


class PixelsParams(Params):
    size: Annotated[int, Field(ge=1, le=64)]
    colour: bool
