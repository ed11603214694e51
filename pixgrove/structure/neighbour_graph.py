"""Each image's nearest other images, within one collection."""

import numpy as np

from pixgrove.parallel import spans
from pixgrove.structure.index import indexed_neighbours
from pixgrove.structure.neighbours import nearest

INDEX_FROM = 30_000  # images


def own_neighbours(
    directions: np.ndarray, k: int, rows: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """For vectors of length 1, each one's k nearest others and their cosines, nearest first.

    With `rows`, the search is among those alone, and gives places in `rows`.
    """
    if rows is not None and len(rows) < len(directions):
        directions = directions[rows]
    if len(directions) < INDEX_FROM:
        found = nearest(directions, directions, k + 1)
    else:
        found = indexed_neighbours(directions, k + 1)
    # Among identical vectors, one need not come first in its own list.
    own = found == np.arange(len(found))[:, None]
    own[~own.any(axis=1), -1] = True
    found = found[~own].reshape(len(found), -1)
    cosines = np.empty(found.shape, np.float32)
    for span in spans(len(found), 256):
        cosines[span] = np.einsum("ij,ikj->ik", directions[span], directions[found[span]])
    return found, cosines
