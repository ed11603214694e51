"""The best grouping that we can find without labels.

Each image is drawn toward its neighbours, which removes much of what is only its own. Ward's
method then merges the images, and each one settles in the group that fits it best without it.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from pixgrove.labels import capped
from pixgrove.parallel import spans
from pixgrove.structure.groups_params import MOST_GROUPS
from pixgrove.structure.merging import joined, merge_order
from pixgrove.structure.neighbour_graph import own_neighbours
from pixgrove.structure.neighbours import nearest, unit

SAMPLE_IMAGES = 25_000  # the groups of a larger collection are found on this many
NEIGHBOURS, ROUNDS, SHARPNESS = 10, 3, 4
# Ward's method splits a large group rather than keep a small one. So a second merging gives sizes
# less weight, and is taken if its silhouette is better by a margin.
UNEVEN_POWER, UNEVEN_MARGIN = 0.4, 1.03
SETTLING_ROUNDS = 3
LADDER_STEP, FEWEST_IMAGES, MOST_AUTO = 1.15, 5, 1500  # `auto` keeps groups this large on average


@dataclass(frozen=True)
class Groups:
    assignments: np.ndarray  # from 0
    centres: np.ndarray  # of length 1, about the collection's mean
    typicality: np.ndarray  # each image's cosine to its group's centre
    silhouette: float  # of the sample, by cosine


def find_groups(vectors: np.ndarray, k: int | None, seed: int) -> Groups:
    """At most `k` groups. Without it, the number whose silhouette is best."""
    rows = capped(np.arange(len(vectors)), SAMPLE_IMAGES, seed)
    mean = vectors[rows].mean(axis=0)
    directions = unit(vectors[rows] - mean)
    smooth = _smoothed(directions)
    seeds = _seed_clusters(smooth)
    sizes = np.bincount(seeds)
    means = _sums(smooth, seeds) / sizes[:, None].astype(np.float32)
    blended = unit(directions + smooth)

    def grouping(power: float) -> np.ndarray:
        merges = merge_order(means, sizes, power)
        cuts = (
            joined(len(sizes), merges[: max(0, len(sizes) - count)])[seeds]
            for count in ([k] if k else _ladder(len(rows)))
        )
        return _settled(blended, max(cuts, key=partial(silhouette, blended)))

    even, uneven = grouping(1), grouping(UNEVEN_POWER)
    clearer = silhouette(blended, uneven) > UNEVEN_MARGIN * silhouette(blended, even)
    found = uneven if clearer else even

    centres = unit(_sums(directions, found))
    assignments, typicality = np.empty(len(vectors), int), np.empty(len(vectors), np.float32)
    for span in spans(len(vectors), 32_768):
        block = unit(vectors[span] - mean)
        chosen = found[span] if len(rows) == len(vectors) else nearest(block, centres, 1)[:, 0]
        assignments[span], typicality[span] = chosen, np.einsum("ij,ij->i", block, centres[chosen])
    used, assignments = np.unique(assignments, return_inverse=True)
    return Groups(assignments, centres[used], typicality, silhouette(directions, found))


def silhouette(directions: np.ndarray, clusters: np.ndarray) -> float:
    """By cosine, for which a cluster's sum gives the mean distance to all of its members."""
    sizes, own = np.bincount(clusters), (np.arange(len(clusters)), clusters)
    if len(sizes) < 2:
        return 0
    products = directions @ _sums(directions, clusters).T
    inside = (sizes[clusters] - products[own]) / np.maximum(sizes[clusters] - 1, 1)
    products /= sizes.astype(np.float32)
    products[own] = -np.inf
    outside = 1 - products.max(axis=1)
    scores = (outside - inside) / np.maximum(np.maximum(inside, outside), 1e-6)
    return float(np.mean(scores * (sizes[clusters] > 1)))


def _ladder(images: int) -> list[int]:
    most = min(images // FEWEST_IMAGES, MOST_AUTO)
    rungs = np.unique((2 * LADDER_STEP ** np.arange(60)).round().astype(int))
    return rungs[rungs <= most].tolist() or [1]


def _sums(vectors: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    ones = np.ones(len(clusters), np.float32)
    return sparse.csr_array((ones, (clusters, np.arange(len(clusters))))) @ vectors


def _smoothed(directions: np.ndarray) -> np.ndarray:
    count = len(directions)
    found, cosines = own_neighbours(directions, min(NEIGHBOURS, count // 8))
    if not found.size:
        return directions
    # An image counts for itself as much as its nearest neighbour does.
    found, cosines = np.c_[np.arange(count), found], np.c_[cosines[:, 0], cosines]
    weights = np.maximum(cosines, 1e-3) ** SHARPNESS
    weights /= weights.sum(axis=1, keepdims=True)
    starts = np.arange(0, found.size + 1, found.shape[1])
    walk = sparse.csr_array((weights.ravel(), found.ravel(), starts), (count, count))
    for _ in range(ROUNDS):
        directions = unit(walk @ directions)
    return directions


def _seed_clusters(directions: np.ndarray) -> np.ndarray:
    """Join the closest images until few enough clusters are left for a table of all their pairs."""
    clusters = np.arange(len(directions))
    while (excess := clusters.max() + 1 - MOST_GROUPS) > 0:
        found, cosines = own_neighbours(unit(_sums(directions, clusters)), 1)
        pairs = np.sort(np.c_[np.arange(len(found)), found], axis=1)
        pairs, first = np.unique(pairs, axis=0, return_index=True)
        closest = np.argsort(-cosines[first, 0], kind="stable")[:excess]
        clusters = joined(len(found), pairs[closest])[clusters]
    return clusters


def _settled(directions: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Move each image to the nearest mean, its own group's taken without it. No group empties."""
    for _ in range(SETTLING_ROUNDS):
        sums, own = _sums(directions, clusters), (np.arange(len(clusters)), clusters)
        squares, products = np.einsum("ij,ij->i", sums, sums), directions @ sums.T
        without = squares[clusters] - 2 * products[own] + 1
        at_home = (products[own] - 1) / np.sqrt(np.maximum(without, 1e-6))
        products /= np.sqrt(np.maximum(squares, 1e-6))
        products[own] = at_home
        moved = products.argmax(axis=1)
        while (emptied := np.bincount(moved, minlength=len(sums)) == 0).any():
            moved = np.where(emptied[clusters], clusters, moved)
        clusters = moved
    return clusters
