"""The one neighbour search: exact, by blocks, so that memory does not grow with all pairs."""

import numpy as np
from numba import njit

from pixgrove.parallel import parallel_map, spans

QUERY_BLOCK, ITEM_BLOCK = 256, 1024  # a block of products fits the processor's cache


def nearest(queries: np.ndarray, items: np.ndarray, k: int) -> np.ndarray:
    """For each query the rows of its k nearest items by Euclidean distance, nearest first."""
    k = min(k, len(items))
    centre = items.mean(axis=0, dtype=np.float64).astype(np.float32)  # spares float32's precision
    items = (items - centre).astype(np.float32, copy=False)
    half_squares = np.einsum("ij,ij->i", items, items) / 2

    def search(span: slice) -> np.ndarray:
        block = (queries[span] - centre).astype(np.float32, copy=False)
        best = np.full((len(block), k), -np.inf, np.float32)
        rows = np.zeros((len(block), k), np.int64)
        for part in spans(len(items), ITEM_BLOCK):
            _keep_best(block @ items[part].T, half_squares[part], part.start, best, rows)
        return rows

    found = parallel_map(search, spans(len(queries), QUERY_BLOCK))
    return np.concatenate([np.empty((0, k), np.int64), *found])


@njit(nogil=True, cache=True)
def _keep_best(
    products: np.ndarray, half_squares: np.ndarray, offset: int, best: np.ndarray, rows: np.ndarray
) -> None:
    """Merge a block into each query's sorted list. q.x - |x|^2 / 2 is largest for the nearest x."""
    last = best.shape[1] - 1
    for query in range(len(products)):
        for start in range(0, len(half_squares), 64):
            run, halves = products[query, start : start + 64], half_squares[start : start + 64]
            bar, better = best[query, last], False
            for j in range(len(run)):  # a vector test lets most runs be passed over whole
                better |= run[j] - halves[j] > bar
            if not better:
                continue
            for j in range(len(run)):
                score, place = run[j] - halves[j], last
                if score <= best[query, last]:
                    continue
                while place and best[query, place - 1] < score:
                    best[query, place] = best[query, place - 1]
                    rows[query, place] = rows[query, place - 1]
                    place -= 1
                best[query, place], rows[query, place] = score, offset + start + j


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows of length 1, between which the nearest is the most similar by cosine."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
