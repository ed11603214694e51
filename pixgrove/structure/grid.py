"""K-Means at several k, scored against the classes and each level of macro-categories."""

import numpy as np
import pandas as pd

from pixgrove.labels import capped
from pixgrove.parallel import parallel_map
from pixgrove.progress import progress
from pixgrove.structure.agreement import agreement
from pixgrove.structure.grid_params import KmeansGridParams
from pixgrove.structure.kmeans import Clustering, Points

SCORES = ["purity", "ari", "nmi"]


def cluster_grid(
    vectors: np.ndarray, classes: int, params: KmeansGridParams, seed: int
) -> dict[int, Clustering]:
    """A k that leaves under two images a cluster is dropped, but one k always remains."""
    most = max(1, len(vectors) // 2)
    wanted = {k for k in params.k if k != "classes" and k <= most}
    if "classes" in params.k and classes > 1:
        wanted.add(classes)
    sizes = sorted(wanted) or [min(2, len(vectors))]
    points = Points(vectors, seed)
    found = parallel_map(lambda k: points.cluster(k, params.starts), sizes[::-1])  # slowest first
    return dict(zip(sizes, list(progress("K-Means", found, len(sizes)))[::-1], strict=True))


def score_grid(
    grid: dict[int, Clustering], targets: dict[str, np.ndarray], seed: int
) -> pd.DataFrame:
    """A row per k and target, beside the scores of k clusters assigned at random."""
    rows = []
    for k, clustering in grid.items():
        by_chance = np.random.default_rng([seed, k]).integers(k, size=len(clustering.assignments))
        for target, codes in targets.items():
            known = codes >= 0
            scores = agreement(codes[known], clustering.assignments[known])
            baseline = agreement(codes[known], by_chance[known])
            rows.append([k, target, *(found[s] for found in (scores, baseline) for s in SCORES)])
    return pd.DataFrame(rows, columns=["k", "target", *SCORES, *(f"random_{s}" for s in SCORES)])


def variance_curve(vectors: np.ndarray, params: KmeansGridParams, seed: int) -> pd.DataFrame:
    """The mean squared distance to the cluster's centre, for k = 1, 2, ..."""
    sample = vectors[capped(np.arange(len(vectors)), params.curve_max_images, seed)]
    sizes = range(1, min(params.curve_max_k, len(sample)) + 1)
    variances = [c.inertia / len(sample) for c in parallel_map(Points(sample, seed).cluster, sizes)]
    return pd.DataFrame({"k": sizes, "within_cluster_variance": variances})


def headline(scores: pd.DataFrame, classes: int) -> dict[str, float]:
    """The scores against the classes, at the k that is nearest to their number."""
    fine = scores[scores["target"] == "classes"].set_index("k")
    k = min(fine.index, key=lambda k: abs(k - classes))
    return {"k": k, **fine.loc[k, [*SCORES, "random_nmi"]]}
