"""The one neighbour search: by blocks, so that memory does not grow with all pairs.

Rounded products draw up a shortlist, which exact distances put in order.
"""

from collections.abc import Iterable

import numpy as np

from pixgrove.kernels.compiling import kernel
from pixgrove.parallel import parallel_map, spans
from pixgrove.structure.closeness import Items, as_queries

QUERY_BLOCK, ITEM_BLOCK = 192, 512  # a block of products fits the processor's cache
SPARE = 4  # places on a shortlist

# Some items and their rows, and the places of the queries that are compared with them.
Visit = tuple[Items, np.ndarray, np.ndarray]


def nearest(queries: np.ndarray, items: np.ndarray, k: int) -> np.ndarray:
    """For each query the rows of its k nearest items by Euclidean distance, nearest first."""
    k, centre = min(k, len(items)), items.mean(axis=0, dtype=np.float64).astype(np.float32)
    rows = np.arange(len(items))
    shelves = [(Items(items[s] - centre), rows[s]) for s in spans(len(items), ITEM_BLOCK)]

    def search(span: slice) -> np.ndarray:
        everyone = np.arange(span.stop - span.start)
        return best_of(queries[span], items, centre, k, ((*shelf, everyone) for shelf in shelves))

    found = parallel_map(search, spans(len(queries), QUERY_BLOCK))
    return np.concatenate([np.empty((0, k), np.int64), *found])


def best_of(
    queries: np.ndarray, items: np.ndarray, centre: np.ndarray, k: int, visits: Iterable[Visit]
) -> np.ndarray:
    """Each query's k nearest among the items that it visits, which were moved by `centre`."""
    centred = queries - centre
    whole, length = as_queries(centred), min(k + SPARE, len(items))
    best = np.full((len(queries), length), -np.inf, np.float32)
    found = np.full(best.shape, -1)
    for shelf, rows, places in visits:
        asking = whole if len(places) == len(queries) else as_queries(centred[places])
        _keep_best(shelf.closeness(asking), rows, places, best, found)
    order = np.lexsort((found, _distances(np.array(queries, np.float32), _plain(items), found)))
    return np.take_along_axis(found, order[:, :k], axis=1)


def _plain(items: np.ndarray) -> np.ndarray:
    """Read-only whether or not they were, or Numba would compile for each."""
    view = items.view()
    view.flags.writeable = False
    return view


@kernel()
def _keep_best(
    scores: np.ndarray, rows: np.ndarray, places: np.ndarray, best: np.ndarray, found: np.ndarray
) -> None:
    """Merge a block into each query's sorted list."""
    last = best.shape[1] - 1
    for line, query in enumerate(places):
        for start in range(0, len(rows), 128):
            run = scores[line, start : min(start + 128, len(rows))]
            bar, better = best[query, last], np.int32(0)
            for j in range(len(run)):  # a vector test lets most runs be passed over whole
                better |= np.int32(run[j] > bar)
            for j in range(len(run) if better else 0):
                score, place = run[j], last
                if score <= bar:
                    continue
                while place and best[query, place - 1] < score:
                    best[query, place] = best[query, place - 1]
                    found[query, place] = found[query, place - 1]
                    place -= 1
                best[query, place], found[query, place] = score, rows[start + j]
                bar = best[query, last]


@kernel(fastmath={"reassoc", "contract"})
def _distances(queries: np.ndarray, items: np.ndarray, found: np.ndarray) -> np.ndarray:
    squares = np.full(found.shape, np.inf, np.float32)
    for query, place in np.ndindex(found.shape):
        if found[query, place] >= 0:
            own, other, total = queries[query], items[found[query, place]], np.float32(0)
            for i in range(len(own)):
                total += (own[i] - other[i]) * (own[i] - other[i])
            squares[query, place] = total
    return squares


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows of length 1, between which the nearest is the most similar by cosine."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-12)[..., None]
