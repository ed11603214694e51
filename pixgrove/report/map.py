"""Lay the images out in a plane, with like ones together."""

import numpy as np
import pandas as pd
from openTSNE import TSNE
from openTSNE.affinity import PerplexityBasedNN
from openTSNE.nearest_neighbors import PrecomputedNeighbors

from pixgrove.labels import Labels, capped
from pixgrove.parallel import CORES
from pixgrove.report.map_params import MapParams
from pixgrove.structure.neighbour_graph import own_neighbours
from pixgrove.structure.neighbours import unit
from pixgrove.structure.pca import fit_pca

AFFINITY_NEIGHBOURS, LISTED_NEIGHBOURS = 30, 8
FEWEST_FOR_TSNE = 12


def lay_out(vectors: np.ndarray, labels: Labels, params: MapParams, seed: int) -> pd.DataFrame:
    """A row per image on the map: its `row`, `x` and `y` from 0 to 1, the places in this table of
    its `neighbours`, and its `typicality`, the cosine to its class's mean."""
    rows = capped(np.arange(len(vectors)), params.max_images, seed, labels.codes)
    directions, codes = unit(vectors[rows]), labels.codes[rows]
    found, cosines = own_neighbours(directions, min(AFFINITY_NEIGHBOURS, max(8, len(rows) // 8)))
    plane = fit_pca(directions, 2).project(directions)
    plane = np.pad(plane, ((0, 0), (0, 2 - plane.shape[1]))).astype(float)
    if len(rows) >= FEWEST_FOR_TSNE:
        plane = _tsne(found, cosines, plane, seed)
    plane -= (plane.min(axis=0) + plane.max(axis=0)) / 2
    x, y = 0.5 + plane.T / (2 * np.abs(plane).max() or 1)
    means = unit(pd.DataFrame(directions, copy=False).groupby(codes).transform("mean").to_numpy())
    return pd.DataFrame(
        {"row": rows, "x": x, "y": y, "neighbours": list(found[:, :LISTED_NEIGHBOURS])}
    ).assign(typicality=np.einsum("ij,ij->i", directions, means))


def _tsne(found: np.ndarray, cosines: np.ndarray, start: np.ndarray, seed: int) -> np.ndarray:
    distances = np.sqrt(np.maximum(2 - 2 * cosines.astype(float), 0))
    index = PrecomputedNeighbors(found, distances)
    affinities = PerplexityBasedNN(knn_index=index, perplexity=found.shape[1] / 3, n_jobs=CORES)
    start = 1e-4 * start / (start[:, 0].std() or 1)
    start += np.random.default_rng(seed).normal(0, 1e-6, start.shape)  # parts identical images
    # Half the usual steps: the later ones only spread the same layout wider, and cost the most.
    method = TSNE(early_exaggeration_iter=100, n_iter=250, theta=0.8, n_jobs=CORES)
    return np.array(method.fit(affinities=affinities, initialization=start))
