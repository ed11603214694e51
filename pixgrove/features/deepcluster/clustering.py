"""DeepCluster's half that needs no network: pseudo-labels, and a balanced draw of them."""

import numpy as np

from pixgrove.structure.kmeans import kmeans
from pixgrove.structure.neighbours import unit
from pixgrove.structure.pca import fit_pca

ITERATIONS = 20


def whitened(features: np.ndarray, components: int) -> np.ndarray:
    """The first principal components at equal variance, and then rows of length 1."""
    principal = fit_pca(features, components)
    floor = 1e-3 * principal.variances[0] + 1e-12  # so that mere noise is not blown up
    return unit(principal.project(features) / np.sqrt(principal.variances + floor))


def pseudo_labels(features: np.ndarray, k: int, components: int, seed: int) -> np.ndarray:
    """Clusters numbered 0, 1, ... with none empty: K-Means refills those, or they are dropped."""
    found = kmeans(whitened(features, components), k, seed, iterations=ITERATIONS).assignments
    return np.unique(found, return_inverse=True)[1]


def balanced_order(clusters: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """As many rows as there are, equally many of each cluster, so that no large one takes over."""
    counts = np.bincount(clusters)
    share = -(-len(clusters) // len(counts))
    members = np.split(np.argsort(clusters, kind="stable"), np.cumsum(counts)[:-1])
    drawn = np.concatenate([np.resize(generator.permutation(rows), share) for rows in members])
    return generator.permutation(drawn)[: len(clusters)]
