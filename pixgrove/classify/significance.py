"""Paired t-tests between classifiers that were scored on the same repeated splits."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import stdtr


def corrected_p(differences: np.ndarray, held_out_ratio: float) -> float:
    """Two-sided, with Nadeau and Bengio's (2003) allowance for training sets that overlap.

    `held_out_ratio` is the number of scored images over the number of training images.
    """
    count = len(differences)
    error = np.sqrt((1 / count + held_out_ratio) * differences.var(ddof=1))
    if error < 1e-12:
        return 1.0  # no spread to judge by, as when every split of a tiny collection is alike
    return float(2 * stdtr(count - 1, -abs(differences.mean()) / error))


def holm(p: np.ndarray) -> np.ndarray:
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def paired_tests(accuracies: pd.DataFrame, held_out_ratio: float) -> pd.DataFrame:
    """`accuracies` has a row per split and a column per classifier."""
    rows = []
    for first, second in combinations(accuracies.columns, 2):
        differences = (accuracies[first] - accuracies[second]).to_numpy()
        rows.append((first, second, differences.mean(), corrected_p(differences, held_out_ratio)))
    table = pd.DataFrame(rows, columns=["first", "second", "difference", "p"])
    return table.assign(p_holm=holm(table["p"].to_numpy(float)))
