"""Params of the pretrained backbone."""

from typing import Annotated, Literal

from pydantic import Field

from pixgrove.schema import Params


class PretrainedParams(Params):
    model: str
    weights: str | None
    size: Literal["auto"] | Annotated[int, Field(ge=32, le=1024)]
    fast: bool
