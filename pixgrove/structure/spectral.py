"""Spectral clustering of the neighbour graph, which follows clusters that are not round."""

import numpy as np
import scipy.linalg
from scipy import sparse

from pixgrove.structure.kmeans import kmeans
from pixgrove.structure.neighbours import nearest, unit

NEIGHBOURS = 15
ROUNDS, STEPS = 10, 30


def spectral_clusters(vectors: np.ndarray, k: int, seed: int) -> np.ndarray:
    """Ng, Jordan and Weiss (2001), on the graph of nearest neighbours by cosine."""
    count, k = len(vectors), min(k, len(vectors))
    directions = unit(vectors - vectors.mean(axis=0))
    found = nearest(directions, directions, max(2, min(NEIGHBOURS, count // (2 * k))))
    starts = np.arange(0, found.size + 1, found.shape[1])
    graph = sparse.csr_array(
        (np.ones(found.size, np.float32), found.ravel(), starts), (count, count)
    )
    graph = graph + graph.T
    scale = sparse.diags_array(graph.sum(axis=1) ** -0.5)
    walk = (scale @ graph @ scale).tocsr()

    # Subspace iteration, as ARPACK stalls on the repeated eigenvalues of a graph in pieces.
    basis = np.random.default_rng(seed).standard_normal((count, min(count, k + 10)), np.float32)
    for _ in range(ROUNDS):
        for _ in range(STEPS):
            basis = (
                0.7 * (walk @ basis) + 0.3 * basis
            )  # the shift puts -1 below the top eigenvalues
        basis = scipy.linalg.qr(basis, mode="economic")[0]
    leading = np.linalg.eigh(basis.T @ (walk @ basis))[1][:, -k:]
    return kmeans(unit(basis @ leading), k, seed, starts=max(1, 100 // k)).assignments
