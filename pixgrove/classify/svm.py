"""An RBF support vector machine. libsvm fits it; kernels and scores are matrix products."""

import numpy as np

from pixgrove.parallel import parallel_map, spans


def _kernel(first: np.ndarray, second: np.ndarray, gamma: float) -> np.ndarray:
    exponents = first @ second.T
    exponents -= np.einsum("ij,ij->i", first, first)[:, None] / 2
    exponents -= np.einsum("ij,ij->i", second, second) / 2
    exponents *= 2 * gamma
    return np.exp(exponents.clip(-60, 0, out=exponents), out=exponents)


def fit_svm(vectors: np.ndarray, codes: np.ndarray, c: float) -> dict[str, np.ndarray]:
    from sklearn import config_context  # slow to load, and not needed to predict
    from sklearn.svm import SVC

    gamma = 1 / (vectors.shape[1] * float(vectors.var()) or 1)  # scikit-learn's "scale"
    order = np.argsort(codes, kind="stable")  # each pair of classes then reads two runs of a row
    vectors, codes = vectors[order], codes[order]
    kernel = np.empty((len(codes), len(codes)))

    def fill(span: slice) -> None:
        kernel[span] = _kernel(vectors[span], vectors, gamma)

    list(parallel_map(fill, spans(len(codes), 256)))
    with config_context(assume_finite=True):
        fitted = SVC(C=c, kernel="precomputed").fit(kernel, codes)
    classes = len(fitted.classes_)
    sign = -1 if classes == 2 else 1  # scikit-learn flips libsvm's signs for two classes
    offsets = np.zeros((classes, classes), np.float32)
    offsets[np.triu_indices(classes, 1)] = sign * fitted.intercept_
    return {
        "gamma": np.array(gamma),
        "support": vectors[fitted.support_],
        "ends": np.cumsum(fitted.n_support_),
        "coefficients": (sign * fitted.dual_coef_).astype(np.float32),
        "offsets": offsets,
    }


def svm_margins(svm: dict[str, np.ndarray], vectors: np.ndarray) -> np.ndarray:
    """Each class's smallest margin against any other: positive for one that wins every duel."""
    ends, classes = svm["ends"], len(svm["ends"])
    offsets = svm["offsets"] - svm["offsets"].T
    np.fill_diagonal(offsets, np.inf)
    # Row `other` holds each support vector's pull toward its own class in the duel with `other`.
    owner = np.repeat(np.arange(classes), np.diff(ends, prepend=0))
    other = np.arange(classes)[:, None]
    padded = np.pad(svm["coefficients"], ((1, 1), (0, 0)))
    pulls = np.where(other > owner, padded[:-1], np.where(other < owner, -padded[1:], 0))

    def margins(span: slice) -> np.ndarray:
        kernel = _kernel(svm["support"], vectors[span], float(svm["gamma"]))
        toward = np.empty((classes, classes, kernel.shape[1]), np.float32)
        for own, (start, stop) in enumerate(zip([0, *ends[:-1]], ends, strict=True)):
            np.matmul(pulls[:, start:stop], kernel[start:stop], out=toward[own])
        duels = (toward[own] - toward[:, own] + offsets[own, :, None] for own in range(classes))
        return np.stack([duel.min(axis=0) for duel in duels], axis=1)

    block = int(np.clip(2**24 // classes**2, 1, 256))
    return np.concatenate(list(parallel_map(margins, spans(len(vectors), block))))
