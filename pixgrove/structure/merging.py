"""Merge clusters that already have members, which SciPy's linkage cannot start from."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components


def merge_order(centres: np.ndarray, sizes: np.ndarray, power: float) -> np.ndarray:
    """(clusters - 1, 2): a member of each side of each merge, in order.

    A merge costs the squared distance of its centres, times ab / (a + b) of their sizes to
    `power`. At 1 that is Ward's method; below, large clusters merge more readily.
    This is Müllner's generic algorithm (arXiv 1109.2378), which keeps a lower bound per row.
    """
    sizes, squares = sizes.astype(np.float32), np.einsum("ij,ij->i", centres, centres)
    apart = centres @ centres.T
    for row, square in enumerate(squares):
        apart[row] = np.maximum(square + squares - 2 * apart[row], 0)
    np.fill_diagonal(apart, np.inf)
    bounds, gone = np.zeros_like(sizes), np.zeros_like(sizes)

    def costs(row: int) -> np.ndarray:
        return apart[row] * (sizes[row] * sizes / (sizes[row] + sizes)) ** power + gone

    merges: list[tuple[int, int]] = []
    while len(merges) < len(sizes) - 1:
        first = int(bounds.argmin())
        second = int((offers := costs(first)).argmin())
        if offers[second] > bounds[first]:
            bounds[first] = offers[second]
            continue
        merges.append((first, second))
        share = sizes[second] / (sizes[first] + sizes[second])
        between = (1 - share) * apart[first] + share * apart[second]
        between -= share * (1 - share) * apart[first, second]
        apart[first] = apart[:, first] = np.maximum(between, 0)
        sizes[first] += sizes[second]
        bounds[second] = gone[second] = np.inf
        bounds[first] = costs(first).min()  # which covers each new pair, from one of its sides
    return np.array(merges, int).reshape(-1, 2)


def joined(count: int, pairs: np.ndarray) -> np.ndarray:
    """Each of `count` items' cluster from 0, once the two items of each pair are together."""
    graph = sparse.coo_array((np.ones(len(pairs)), pairs.T), (count, count))
    return connected_components(graph, directed=False)[1]
