"""Params of the grid of multilayer perceptrons."""

from typing import Annotated, Literal

from pydantic import Field

from pixgrove.schema import Count, Params, Positive, Whole

SOME = Field(min_length=1)


class MlpGridParams(Params):
    epochs: Annotated[dict[Literal["pixels", "pretrained", "handcrafted"], Count], SOME]
    hidden_layers: Annotated[list[Whole], SOME]
    widths: Annotated[list[Count], SOME]
    batch_sizes: Annotated[list[Count], SOME]
    rates: Annotated[list[Positive], SOME]
    activations: Annotated[list[Literal["relu", "sigmoid", "tanh"]], SOME]
    losses: Annotated[list[Literal["cross_entropy", "sse", "mse"]], SOME]
