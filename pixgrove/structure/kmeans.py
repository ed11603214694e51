"""The one K-Means entry."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import ThreadpoolController

THREADS = ThreadpoolController()


@dataclass(frozen=True)
class Clustering:
    centres: np.ndarray
    assignments: np.ndarray
    inertia: float


def kmeans(
    vectors: np.ndarray,
    k: int,
    seed: int,
    starts: int = 1,
    iterations: int = 100,
    centres: np.ndarray | None = None,
) -> Clustering:
    """Lloyd's method from `centres` or from k-means++, with at most as many clusters as vectors.

    A cluster that empties moves to the vector farthest from its centre.
    """
    start = "k-means++" if centres is None else centres
    model = KMeans(
        min(k, len(vectors)), init=start, n_init=starts, max_iter=iterations, random_state=seed
    )
    # Threads add up their sums as they finish; with more than two, reruns would differ in rounding.
    with THREADS.limit(limits=2, user_api="openmp"), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct vectors than clusters
        model.fit(vectors)
    return Clustering(model.cluster_centers_, model.labels_, float(model.inertia_))
