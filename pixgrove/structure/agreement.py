"""How well a clustering agrees with classes: scikit-learn's scores, from one table of counts."""

import numpy as np


def _counts(classes: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Both are numbered from 0."""
    height, width = int(classes.max()) + 1, int(clusters.max()) + 1
    cells = np.bincount(classes * np.int64(width) + clusters, minlength=height * width)
    return cells.reshape(height, width)


def _entropy(counts: np.ndarray) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-shares @ np.log(shares))


def agreement(classes: np.ndarray, clusters: np.ndarray) -> dict[str, float]:
    counts = _counts(classes, clusters)
    tables = counts, counts.sum(axis=1), counts.sum(axis=0), np.array([len(classes)])
    joint, first, second, _ = map(_entropy, tables)
    both, in_class, in_cluster, pairs = (float(np.sum(n * (n - 1))) for n in tables)
    by_chance = in_class * in_cluster / max(pairs, 1)
    most = (in_class + in_cluster) / 2 - by_chance
    return {
        "purity": float(counts.max(axis=0).sum() / len(classes)),
        "ari": (both - by_chance) / most if most > 1e-6 else 1.0,
        "nmi": max(0.0, 2 - 2 * joint / (first + second)) if first + second else 1.0,
    }


def nmi(first: np.ndarray, second: np.ndarray) -> float:
    return agreement(first, second)["nmi"]


def matched_accuracy(classes: np.ndarray, clusters: np.ndarray) -> float:
    """Accuracy under the best one-to-one matching of clusters to classes."""
    from scipy.optimize import linear_sum_assignment  # slow to load

    counts = _counts(classes, clusters)
    return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / len(classes))
