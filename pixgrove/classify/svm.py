"""An RBF support vector machine. libsvm fits it; kernels and scores are matrix products."""

from itertools import combinations
from typing import Any

import numpy as np

from pixgrove.parallel import parallel_map, spans

TEAM_ROWS = 5000  # classes are taken in teams of about this many images, two teams at a time


def _kernel(first: np.ndarray, second: np.ndarray, gamma: float) -> np.ndarray:
    exponents = first @ second.T
    exponents -= np.einsum("ij,ij->i", first, first)[:, None] / 2
    exponents -= np.einsum("ij,ij->i", second, second) / 2
    exponents *= 2 * gamma
    return np.exp(exponents.clip(-60, 0, out=exponents), out=exponents)


def fit_svm(vectors: np.ndarray, codes: np.ndarray, c: float) -> dict[str, np.ndarray]:
    """Every pair of classes has its own duel, so the kernel is needed for only a few at a time.

    Row `other` of `pulls` is each support vector's weight for its own class against `other`.
    """
    gamma = 1 / (vectors.shape[1] * float(vectors.var()) or 1)  # scikit-learn's "scale"
    order = np.argsort(codes, kind="stable")
    vectors, codes = vectors[order], codes[order]
    counts = np.bincount(codes)
    team = ((np.cumsum(counts) - counts) // TEAM_ROWS)[codes]
    pulls = np.zeros((len(counts), len(codes)), np.float32)
    offsets = np.zeros((len(counts), len(counts)), np.float32)
    for teams in list(combinations(np.unique(team), 2)) or [(0,)]:
        rows = np.flatnonzero(np.isin(team, teams))
        fitted = _fit_duels(vectors[rows], codes[rows], c, gamma)
        present, support = fitted.classes_, rows[fitted.support_]
        sign = -1 if len(present) == 2 else 1  # scikit-learn flips libsvm's signs for two classes
        # libsvm has a row per other class, and positive weights for the earlier of a pair.
        places = np.arange(len(present) - 1)[:, None]
        later = places >= np.searchsorted(present, codes[support])
        pulls[present[places + later], support] = np.where(later, sign, -sign) * fitted.dual_coef_
        first, second = present[np.array(np.triu_indices(len(present), 1))]
        offsets[first, second] = sign * fitted.intercept_
    used = pulls.any(axis=0)
    return {
        "gamma": np.array(gamma),
        "support": vectors[used],
        "ends": np.cumsum(np.bincount(codes[used], minlength=len(counts))),
        "pulls": pulls[:, used],
        "offsets": offsets - offsets.T,
    }


def _fit_duels(vectors: np.ndarray, codes: np.ndarray, c: float, gamma: float) -> Any:
    from sklearn import config_context  # slow to load, and not needed to predict
    from sklearn.svm import SVC

    kernel = np.empty((len(codes), len(codes)))

    def fill(span: slice) -> None:
        kernel[span] = _kernel(vectors[span], vectors, gamma)

    list(parallel_map(fill, spans(len(codes), 256)))
    with config_context(assume_finite=True):
        return SVC(C=c, kernel="precomputed").fit(kernel, codes)


def svm_margins(svm: dict[str, np.ndarray], vectors: np.ndarray) -> np.ndarray:
    """Each class's smallest margin against any other: positive for one that wins every duel."""
    ends, classes = svm["ends"], len(svm["ends"])
    pulls, offsets = np.ascontiguousarray(svm["pulls"]), svm["offsets"].copy()
    np.fill_diagonal(offsets, np.inf)

    def margins(span: slice) -> np.ndarray:
        kernel = _kernel(svm["support"], vectors[span], float(svm["gamma"]))
        toward = np.empty((classes, classes, kernel.shape[1]), np.float32)
        for own, (start, stop) in enumerate(zip([0, *ends[:-1]], ends, strict=True)):
            np.matmul(pulls[:, start:stop], kernel[start:stop], out=toward[own])
        duels = (toward[own] - toward[:, own] + offsets[own, :, None] for own in range(classes))
        return np.stack([duel.min(axis=0) for duel in duels], axis=1)

    block = int(np.clip(2**24 // classes**2, 1, 256))
    return np.concatenate(list(parallel_map(margins, spans(len(vectors), block))))
