"""Neighbours within a large collection, each sought only in the K-Means cells that are near it."""

import numpy as np

from pixgrove.labels import capped
from pixgrove.parallel import parallel_map, spans
from pixgrove.progress import progress
from pixgrove.structure.closeness import Items, as_queries
from pixgrove.structure.kmeans import kmeans
from pixgrove.structure.neighbours import QUERY_BLOCK, best_of, nearest

CELL_IMAGES, LEARNT_PER_CELL = 400, 40
RECALL, TRIALS = 0.995, 600
CHUNK = 4096


def indexed_neighbours(vectors: np.ndarray, k: int) -> np.ndarray:
    """As `nearest(vectors, vectors, k)`. Enough cells are visited to find `RECALL` of a sample's
    true neighbours, and where that is over half of them, all pairs are compared."""
    everyone, count = np.arange(len(vectors)), max(1, len(vectors) // CELL_IMAGES)
    sample = vectors[capped(everyone, LEARNT_PER_CELL * count, 0)]
    centre, centres = sample.mean(axis=0), kmeans(sample, count, 0, iterations=8).centres
    cells, of_centres = nearest(vectors, centres, 1)[:, 0], Items(centres - centre)

    def closeness(rows: np.ndarray) -> np.ndarray:
        return of_centres.closeness(as_queries(vectors[rows] - centre))[: len(rows), :count]

    tried = capped(everyone, TRIALS, 1)
    ranks = closeness(tried).argsort(axis=1)[:, ::-1].argsort(axis=1)
    needed = np.take_along_axis(ranks, cells[nearest(vectors[tried], vectors, k)], axis=1)
    visited = int(np.quantile(needed, RECALL)) + 2
    if 2 * visited > count:
        return nearest(vectors, vectors, k)

    by_cell = np.argsort(cells, kind="stable")
    members = np.split(by_cell, np.cumsum(np.bincount(cells, minlength=count))[:-1])
    shelves = [(Items(vectors[rows] - centre), rows) for rows in members]

    def search(span: slice) -> np.ndarray:
        scores = closeness(by_cell[span])
        wanted = (scores >= np.partition(scores, -visited, axis=1)[:, -visited, None]).T
        askers = ((cell, np.flatnonzero(wanted[cell])) for cell in np.flatnonzero(wanted.any(1)))
        visits = (
            (*shelves[cell], places[part])
            for cell, places in askers
            for part in spans(len(places), 2 * QUERY_BLOCK)
        )
        return best_of(vectors[by_cell[span]], vectors, centre, k, visits)

    found, chunks = np.empty((len(vectors), k), np.int64), spans(len(vectors), CHUNK)
    for span, rows in zip(
        progress("Neighbours", chunks), parallel_map(search, chunks), strict=True
    ):
        found[by_cell[span]] = rows
    if len(short := np.flatnonzero(found[:, -1] < 0)):  # their cells held fewer than k
        found[short] = nearest(vectors[short], vectors, k)
    return found
