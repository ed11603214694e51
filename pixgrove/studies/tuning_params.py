"""Params of the search for the CNN's batch size, rate and epochs."""

from typing import Self

from pydantic import model_validator

from pixgrove.schema import Count, Params, Positive, Several
from pixgrove.studies.robustness_params import Variants


class TuneCnnParams(Params):
    trials: Count
    variants: Variants
    max_images: Several
    batch_size: tuple[Several, Several]
    rate: tuple[Positive, Positive]
    epochs: tuple[Count, Count]

    @model_validator(mode="after")
    def _ranges_rise(self) -> Self:
        for name in "batch_size", "rate", "epochs":
            low, high = getattr(self, name)
            if low > high:
                raise ValueError(f"{name} must be [lowest, highest]")
        return self
