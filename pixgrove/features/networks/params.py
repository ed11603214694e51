"""What a network trained from scratch looks like, and how it is trained."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from pixgrove.schema import Amount, Count, Fraction, Params, Positive


class NetworkParams(Params):
    standardise: bool
    channels: Annotated[list[Count], Field(min_length=1)]
    convolutions: Count
    downsample: Literal["stride", "early_pool", "late_pool"]
    batch_norm: bool
    pool_to: Count | None
    dense: list[Count]
    block_dropout: list[Fraction]
    dense_dropout: list[Fraction]

    @model_validator(mode="after")
    def _one_dropout_per_layer(self) -> Self:
        for rates, layers in ("block_dropout", "channels"), ("dense_dropout", "dense"):
            if len(getattr(self, rates)) not in (0, len(getattr(self, layers))):
                raise ValueError(f"{rates} needs one rate for each entry of {layers}, or none")
        return self


class AugmentParams(Params):
    flip: bool
    rotation: Amount
    zoom: Fraction
    shift: Fraction
    warp: Fraction
    erase: Fraction
    stroke: Fraction
    contrast: Fraction
    brightness: Fraction


class OptimizerParams(Params):
    name: Literal["muon", "adam"]
    rate: Positive
    weight_decay: Amount
    batch_size: Annotated[Count, Field(ge=2)]
