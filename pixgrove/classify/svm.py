"""An RBF support vector machine, with a duel for each pair of classes, as libsvm has."""

import numpy as np

from pixgrove.parallel import parallel_map, spans

TEAM_ROWS = 2000  # a class meets the later ones in teams of about this many images


def _kernel(first: np.ndarray, second: np.ndarray, gamma: float) -> np.ndarray:
    exponents = first @ second.T
    exponents -= np.einsum("ij,ij->i", first, first)[:, None] / 2
    exponents -= np.einsum("ij,ij->i", second, second) / 2
    exponents *= 2 * gamma
    return np.exp(exponents.clip(-60, 0, out=exponents), out=exponents)


def fit_svm(vectors: np.ndarray, codes: np.ndarray, c: float) -> dict[str, np.ndarray]:
    """Row `other` of `pulls` is each support vector's weight for its own class against `other`."""
    from pixgrove.classify.duels import fight  # loads Numba, which predicting does not need

    gamma = 1 / (vectors.shape[1] * float(vectors.var()) or 1)  # scikit-learn's "scale"
    order = np.argsort(codes, kind="stable")
    vectors, codes = vectors[order], codes[order]
    starts = np.r_[0, np.cumsum(counts := np.bincount(codes))]
    members, team = np.split(vectors, starts[1:-1]), starts[:-1] // TEAM_ROWS
    within = np.concatenate([_kernel(own, own, gamma).ravel() for own in members])
    places = np.r_[0, np.cumsum(counts**2)]
    pulls = np.zeros((len(counts), len(codes)), np.float32)
    offsets = np.zeros((len(counts), len(counts)), np.float32)

    def meet(match: tuple[int, np.ndarray]) -> None:
        own, others = match
        between = _kernel(members[own], vectors[starts[others[0]] : starts[others[-1] + 1]], gamma)
        fight(own, others, starts, within, places, between, c, pulls, offsets)

    later = (np.arange(own + 1, len(counts)) for own in range(len(counts) - 1))
    matches = (
        (own, others[team[others] == number])
        for own, others in enumerate(later)
        for number in np.unique(team[others])
    )
    list(parallel_map(meet, matches))
    used = pulls.any(axis=0)
    return {
        "gamma": np.array(gamma),
        "support": vectors[used],
        "ends": np.cumsum(np.bincount(codes[used], minlength=len(counts))),
        "pulls": pulls[:, used],
        "offsets": offsets - offsets.T,
    }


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
