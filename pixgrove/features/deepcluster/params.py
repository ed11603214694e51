"""Params of DeepCluster."""

from typing import Annotated, Literal

from pydantic import Field

from pixgrove.features.networks.params import AugmentParams, NetworkParams, OptimizerParams
from pixgrove.schema import Count, Params, Positive, Several


class DeepclusterParams(Params):
    size: Annotated[int, Field(ge=8, le=512)]
    loop: Literal["full", "plain", "online"]
    epochs: Count
    epoch_max_images: Several
    clusters: Several
    final_clusters: Several
    components: Count
    temperature: Positive
    probe_max_images: Several
    optimizer: OptimizerParams
    network: NetworkParams
    augment: AugmentParams
