"""The one K-Means entry. It runs on one thread, so that several can run side by side."""

from dataclasses import dataclass

import numpy as np

from pixgrove.kernels.compiling import kernel
from pixgrove.kernels.extremes import larger
from pixgrove.parallel import spans
from pixgrove.structure.closeness import Items, Queries, as_queries

BLOCK = 768
SEED_IMAGES, SEED_IMAGES_EACH = 3000, 30  # in all, and for each cluster
# The first rounds see a growing part of the vectors, which brings the centres near for less.
GROWTH, LEAST_EACH = 4, 50
TOLERANCE = 3e-4  # a round that gains less of the inertia is the last


@dataclass(frozen=True)
class Clustering:
    centres: np.ndarray
    assignments: np.ndarray
    inertia: float


class Points:
    """Vectors shuffled, centred and made ready once, for any number of clusterings."""

    def __init__(self, vectors: np.ndarray, seed: int) -> None:
        self.seed, self.order = seed, np.random.default_rng(seed).permutation(len(vectors))
        self.vectors = vectors.take(self.order, axis=0).astype(np.float32, copy=False)
        self.mean = self.vectors[:SEED_IMAGES].mean(axis=0)
        self.vectors -= self.mean
        self.squares = np.einsum("ij,ij->i", self.vectors, self.vectors)
        self.blocks: list[tuple[slice, Queries]] = [
            (span, as_queries(self.vectors[span])) for span in spans(len(vectors), BLOCK)
        ]

    def cluster(
        self, k: int, starts: int = 1, iterations: int = 100, centres: np.ndarray | None = None
    ) -> Clustering:
        """Lloyd's method from `centres` or k-means++, with at most as many clusters as vectors.

        A cluster that empties moves to the vector farthest from its centre.
        """
        k, generator = min(k, len(self.vectors)), np.random.default_rng([self.seed, k])
        firsts = (
            self._seeds(k, generator) if centres is None else centres - self.mean
            for _ in range(starts)
        )
        found = min((self._settled(first, iterations) for first in firsts), key=lambda c: c.inertia)
        assignments = np.empty_like(found.assignments)
        assignments[self.order] = found.assignments
        return Clustering(found.centres + self.mean, assignments, found.inertia)

    def _seeds(self, k: int, generator: np.random.Generator) -> np.ndarray:
        """Greedy k-means++: of a few drawn by squared distance, the one that lowers it most."""
        sample = self.vectors[: max(SEED_IMAGES, SEED_IMAGES_EACH * k)]
        items, chosen = Items(sample), np.empty(k, int)
        apart = np.full(len(sample), np.inf, np.float32)
        drawn = generator.integers(len(sample), size=1)
        for place, chances in enumerate(generator.random((k, 6 if k < 64 else 12))):
            closeness = items.closeness(as_queries(sample[drawn]))
            chosen[place] = drawn[_adopt_best(closeness, self.squares[drawn], apart)]
            drawn = _draw(apart, chances)
        return sample[chosen]

    def _settled(self, centres: np.ndarray, iterations: int) -> Clustering:
        k, counts = len(centres), [len(self.blocks)]
        while counts[0] // GROWTH * BLOCK >= max(SEED_IMAGES, LEAST_EACH * k):
            counts.insert(0, counts[0] // GROWTH)
        owners, best = np.full(len(self.vectors), -1), np.empty(len(self.vectors), np.float32)
        sums, sizes = np.zeros(centres.shape), np.zeros(k, np.int64)
        for blocks in (self.blocks[:count] for count in counts):
            seen, before = slice(blocks[-1][0].stop), np.inf
            total = self.squares[seen].sum(dtype=np.float64)
            for _ in range(iterations):
                items = Items(centres)
                for span, queries in blocks:
                    own = self.vectors[span], owners[span], best[span]
                    _assign(items.closeness(queries), *own, sums, sizes)
                centres = (sums / np.maximum(sizes, 1)[:, None]).astype(np.float32)
                inertia = max(0, total - sizes @ np.square(centres, dtype=np.float64).sum(axis=1))
                if empty := np.sum(sizes == 0):
                    farthest = np.argsort(2 * best[seen] - self.squares[seen])[:empty]
                    centres[sizes == 0] = self.vectors[farthest]
                if before - inertia <= TOLERANCE * inertia:
                    break
                before = inertia
        return Clustering(centres, owners, float(inertia))


def kmeans(
    vectors: np.ndarray,
    k: int,
    seed: int,
    starts: int = 1,
    iterations: int = 100,
    centres: np.ndarray | None = None,
) -> Clustering:
    return Points(vectors, seed).cluster(k, starts, iterations, centres)


@kernel(fastmath={"reassoc", "contract", "nsz"})
def _adopt_best(closeness: np.ndarray, squares: np.ndarray, apart: np.ndarray) -> np.intp:
    """Which candidate leaves the least squared distance. `apart` takes what it leaves."""
    left = np.empty(len(squares), np.float32)
    for candidate, square in enumerate(squares):
        line, total = closeness[candidate], np.float32(0)
        for i in range(len(apart)):
            line[i] = min(apart[i], max(square - np.float32(2) * line[i], np.float32(0)))
            total += line[i]
        left[candidate] = total
    winner = left.argmin()
    for i in range(len(apart)):
        apart[i] = closeness[winner, i]
    return winner


@kernel()
def _draw(weights: np.ndarray, chances: np.ndarray) -> np.ndarray:
    totals = np.cumsum(weights)
    return np.minimum(np.searchsorted(totals, chances * totals[-1]), len(weights) - 1)


@kernel(fastmath=True)
def _assign(
    closeness: np.ndarray,
    vectors: np.ndarray,
    owners: np.ndarray,
    best: np.ndarray,
    sums: np.ndarray,
    sizes: np.ndarray,
) -> None:
    """Give each vector to its closest centre. Only those that move change the clusters' sums."""
    for i in range(len(vectors)):
        line, old = closeness[i], owners[i]
        highest = line[0]
        for j in range(len(sizes)):
            highest = larger(highest, line[j])
        best[i] = highest
        if old >= 0 and line[old] == highest:
            continue
        new = 0
        while line[new] != highest:
            new += 1
        owners[i] = new
        for cluster, sign in (new, 1), (old, -1):
            if cluster >= 0:
                sizes[cluster] += sign
                for j in range(vectors.shape[1]):
                    sums[cluster, j] += sign * vectors[i, j]
