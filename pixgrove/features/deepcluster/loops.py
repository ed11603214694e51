"""The ways to turn an epoch's features into something to learn."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import nn
from torch.nn import functional

from pixgrove.features.deepcluster.clustering import ITERATIONS, balanced_order, pseudo_labels
from pixgrove.features.deepcluster.params import DeepclusterParams
from pixgrove.features.device import Device
from pixgrove.features.networks.objectives import Objective, classifying
from pixgrove.structure.kmeans import kmeans
from pixgrove.structure.neighbours import unit


@dataclass(frozen=True)
class Lesson:
    clusters: np.ndarray
    objective: Objective
    order: np.ndarray
    views: int = 1


class FullLoop(nn.Module):
    """Whitened clusters, drawn evenly, and a head made anew from their centroids (Caron et al.,
    2020). It scores a feature by its cosine to each centroid, both about the features' mean."""

    def __init__(self, params: DeepclusterParams, device: Device) -> None:
        super().__init__()
        self.params, self.device = params, device

    def renew(self, features: np.ndarray, k: int, generator: np.random.Generator) -> Lesson:
        clusters = pseudo_labels(
            features, k, self.params.components, int(generator.integers(2**31))
        )
        means = pd.DataFrame(features, copy=False).groupby(clusters).mean().to_numpy(np.float32)
        self.mean = torch.from_numpy(features.mean(axis=0)).to(self.device.kind)
        self.centroids = functional.normalize(torch.tensor(means).to(self.device.kind) - self.mean)
        return Lesson(
            clusters, classifying(clusters, self.device), balanced_order(clusters, generator)
        )

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        cosines = functional.normalize(features - self.mean) @ self.centroids.T
        return cosines / self.params.temperature


class PlainLoop(nn.Linear):
    """One learnt head throughout. Centroids carry over and are fitted again once an epoch, and
    each batch is assigned to them by the features that it has at that step."""

    centres: torch.Tensor

    def __init__(self, width: int, k: int, device: Device) -> None:
        super().__init__(width, k)
        self.device = device
        self.register_buffer("centres", torch.zeros(k, width))

    def renew(self, features: np.ndarray, k: int, generator: np.random.Generator) -> Lesson:
        earlier = self.centres.cpu().numpy().copy() if self.centres.any() else None
        found = kmeans(unit(features), k, int(generator.integers(2**31)), 1, ITERATIONS, earlier)
        self.centres.copy_(torch.from_numpy(found.centres))
        half_squares = np.square(found.centres).sum(axis=1) / 2

        def assign(batch: np.ndarray) -> np.ndarray:
            return (np.einsum("ij,kj->ik", unit(batch), found.centres) - half_squares).argmax(
                axis=1
            )

        order = generator.permutation(len(features))
        return Lesson(found.assignments, classifying(assign, self.device), order)
