"""Params of the robustness study."""

from typing import Annotated, Literal

from pydantic import Field

from pixgrove.schema import Count, Params, Positive, Several

Variants = Annotated[list[Literal["normal", "scaled", "jittered"]], Field(min_length=1)]


class RobustnessParams(Params):
    variants: Variants
    few_images: Several
    few_epochs: Count
    c: Positive
