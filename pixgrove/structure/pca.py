"""Principal components."""

from dataclasses import dataclass

import numpy as np
import scipy.linalg

from pixgrove.parallel import spans

BLOCK = 8192


@dataclass(frozen=True)
class Components:
    mean: np.ndarray
    axes: np.ndarray  # (features, components)
    variances: np.ndarray
    total_variance: float

    def project(self, vectors: np.ndarray) -> np.ndarray:
        blocks = (vectors[span] - self.mean for span in spans(len(vectors), BLOCK))
        return np.concatenate([block @ self.axes for block in blocks])

    def explained(self) -> np.ndarray:
        """The share of the variance in the first 1, 2, ... components."""
        if self.total_variance == 0:
            return np.ones(len(self.variances))
        return np.minimum(1, np.cumsum(self.variances, dtype=np.float64) / self.total_variance)


def fit_pca(vectors: np.ndarray, count: int) -> Components:
    """At most `count` components, from the smaller of the covariance and the Gram matrix."""
    rows, width = vectors.shape
    count = min(count, rows, width)
    mean = vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
    if rows < width:
        centred = vectors - mean
        scatter = centred @ centred.T
    else:
        blocks = (vectors[span] - mean for span in spans(rows, BLOCK))
        scatter = sum(block.T @ block for block in blocks)
    top = (len(scatter) - count, len(scatter) - 1)
    values, axes = scipy.linalg.eigh(scatter, subset_by_index=top)
    values, axes = np.maximum(values[::-1], 0), axes[:, ::-1]
    if rows < width:
        axes = scipy.linalg.qr(centred.T @ axes, mode="economic")[0]
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(count)])
    freedom = max(1, rows - 1)
    return Components(mean, axes, values / freedom, float(np.trace(scatter)) / freedom)
