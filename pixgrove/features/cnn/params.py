"""Params of the CNN that is trained on the labels."""

from typing import Annotated, Literal

from pydantic import Field

from pixgrove.features.networks.params import AugmentParams, NetworkParams, OptimizerParams
from pixgrove.schema import Count, Fraction, Params


class PlateauParams(Params):
    factor: Annotated[float, Field(gt=0, lt=1)]
    patience: Count


class CnnParams(Params):
    size: Annotated[int, Field(ge=8, le=512)]
    start_scale: Annotated[float, Field(gt=0, le=1)]
    epochs: Count
    schedule: Literal["one_cycle", "plateau"]
    plateau: PlateauParams
    patience: Count | None
    label_smoothing: Fraction
    optimizer: OptimizerParams
    network: NetworkParams
    augment: AugmentParams
