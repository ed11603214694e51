"""How well a clustering agrees with classes."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix


def nmi(first: np.ndarray, second: np.ndarray) -> float:
    return float(normalized_mutual_info_score(first, second))


def agreement(classes: np.ndarray, clusters: np.ndarray) -> dict[str, float]:
    return {
        "purity": float(contingency_matrix(classes, clusters).max(axis=0).sum() / len(classes)),
        "ari": float(adjusted_rand_score(classes, clusters)),
        "nmi": nmi(classes, clusters),
    }


def matched_accuracy(classes: np.ndarray, clusters: np.ndarray) -> float:
    """Accuracy under the best one-to-one matching of clusters to classes."""
    counts = contingency_matrix(classes, clusters)
    return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / len(classes))
