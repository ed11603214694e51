"""Standardise features."""

import numpy as np


def mean_and_spread(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation; 1 for a column that varies only by rounding."""
    mean = vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
    centred = vectors - mean
    spread = np.sqrt(np.einsum("ij,ij->j", centred, centred, dtype=np.float64) / len(vectors))
    return mean, np.where(spread > 1e-6 * (1 + np.abs(mean)), spread, 1).astype(np.float32)


def standardised(vectors: np.ndarray) -> np.ndarray:
    mean, spread = mean_and_spread(vectors)
    return (vectors - mean) / spread
