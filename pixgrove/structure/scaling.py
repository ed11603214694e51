"""Standardise features."""

import numpy as np

from pixgrove.parallel import spans


def mean_and_spread(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation; 1 for a column that varies only by rounding."""
    mean = vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
    squares = np.zeros(len(mean))
    for span in spans(len(vectors), 256):
        centred = vectors[span] - mean
        squares += np.einsum("ij,ij->j", centred, centred)
    spread = np.sqrt(squares / len(vectors))
    return mean, np.where(spread > 1e-6 * (1 + np.abs(mean)), spread, 1).astype(np.float32)


def standardised(vectors: np.ndarray) -> np.ndarray:
    mean, spread = mean_and_spread(vectors)
    scaled = vectors - mean
    return np.divide(scaled, spread, out=scaled)
