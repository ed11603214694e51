"""A loop that clusters within each batch, which it sees in two views.

Each view predicts the other's cluster, with the clusters kept even by Sinkhorn's scaling (Caron
et al., 2020, SwAV). Each must also pick out the other from the batch (Chen et al., 2020, SimCLR).
"""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from pixgrove.features.deepcluster.loops import Lesson

PROJECTION, CONTRAST_TEMPERATURE = 64, 0.3
TARGET_TEMPERATURE, SINKHORN_ROUNDS = 0.05, 3


def even_shares(cosines: torch.Tensor) -> torch.Tensor:
    """Each row's shares of the clusters, such that all clusters get about the same in all."""
    shares = (cosines / TARGET_TEMPERATURE).softmax(1)
    for _ in range(SINKHORN_ROUNDS):
        shares = functional.normalize(shares / shares.sum(0).clamp(min=1e-30), p=1)
    return shares


class OnlineLoop(nn.Module):
    def __init__(self, width: int, k: int, temperature: float) -> None:
        super().__init__()
        self.temperature = temperature
        self.centres = nn.Parameter(torch.randn(k, width) / width**0.5)
        self.projection = nn.Linear(width, PROJECTION)

    def renew(self, features: np.ndarray, _: int, generator: np.random.Generator) -> Lesson:
        order = generator.permutation(len(features))
        return Lesson(self.clusters(features), self._objective, order, views=2)

    def clusters(self, features: np.ndarray) -> np.ndarray:
        cosines = self._cosines(torch.from_numpy(features).to(self.centres.device))
        return cosines.argmax(1).cpu().numpy()

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return self.projection(features)

    def _cosines(self, features: torch.Tensor) -> torch.Tensor:
        directions = functional.normalize(features - features.mean(0))
        return directions @ functional.normalize(self.centres).T

    def _objective(
        self, rows: np.ndarray, features: torch.Tensor, projected: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        other = torch.arange(len(rows), device=features.device).roll(len(rows) // 2)
        cosines = self._cosines(features.float())
        wanted = even_shares(cosines.detach())[other]
        directions = functional.normalize(projected)
        alike = (directions @ directions.T / CONTRAST_TEMPERATURE).fill_diagonal_(-torch.inf)
        loss = functional.cross_entropy(cosines / self.temperature, wanted)
        right = (cosines.argmax(1) == wanted.argmax(1)).float().mean()
        return loss + functional.cross_entropy(alike, other), right
