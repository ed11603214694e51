"""Params of the K-Means grid."""

from typing import Annotated, Literal

from pydantic import Field

from pixgrove.schema import Count, Params, Several


class KmeansGridParams(Params):
    k: Annotated[list[Several | Literal["classes"]], Field(min_length=1)]
    starts: Count
    curve_max_k: Count
    curve_max_images: Several
