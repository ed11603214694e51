"""Params of the report's map."""

from typing import Annotated

from pydantic import Field

from pixgrove.schema import Params


class MapParams(Params):
    max_images: Annotated[int, Field(ge=1, le=60_000)]
