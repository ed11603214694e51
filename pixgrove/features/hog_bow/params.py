"""Params of the HOG bag of words."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from pixgrove.schema import Count, Params, Several


class Configuration(Params):
    patch: Count
    stride: Count
    cell: Count
    block: Count
    orientations: Annotated[int, Field(ge=1, le=180)]


class HogBowParams(Params):
    size: Count
    photo_scale: Count
    configurations: Annotated[list[Configuration], Field(min_length=1)]
    words: Several
    dictionary_max_patches: Several
    distance: Literal["chi_squared", "intersection"]
    neighbours: Count
    regions: Count
    dimensions: Count

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        for number, found in enumerate(self.configurations, 1):
            if not found.cell * found.block <= found.patch <= self.size:
                raise ValueError(f"configuration {number} needs cell x block <= patch <= size")
        return self
