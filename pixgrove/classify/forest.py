"""A random forest with Gini splits, grown to pure leaves, as scikit-learn's defaults grow it.

scikit-learn sorts at every node and sums over all classes at every threshold. Here features are
ranked into bins once, a node's rows are bucketed by bin, and Gini is updated in constant time.
"""

import numpy as np

from pixgrove.kernels.compiling import kernel
from pixgrove.parallel import parallel_map, spans

BINS = 64


def fit_forest(
    vectors: np.ndarray, codes: np.ndarray, trees: int, seed: int
) -> dict[str, np.ndarray]:
    """All trees' nodes. An inner node's `target` is its left child; a leaf's is its class."""
    columns = np.ascontiguousarray(vectors.T)
    ranks = (np.arange(1, BINS) * len(codes)) // BINS
    edges = np.sort(columns, axis=1)[:, ranks]
    bins = np.stack(
        [e.searchsorted(c).astype(np.uint8) for e, c in zip(edges, columns, strict=True)]
    )
    codes = codes.astype(np.uint32)
    generators = np.random.default_rng(seed).spawn(trees)
    grown = list(parallel_map(lambda generator: _grow(bins, codes, generator), generators))
    feature, cut, target = (np.concatenate(part) for part in zip(*grown, strict=True))
    return {
        "roots": np.cumsum([0] + [len(tree[0]) for tree in grown[:-1]]),
        "feature": feature,
        "threshold": edges[feature, cut],
        "target": target,
    }


def forest_votes(forest: dict[str, np.ndarray], vectors: np.ndarray, classes: int) -> np.ndarray:
    nodes = forest["roots"], forest["feature"], forest["threshold"], forest["target"]
    votes = parallel_map(lambda s: _vote(vectors[s], classes, *nodes), spans(len(vectors), 256))
    return np.concatenate(list(votes)) / len(forest["roots"])


@kernel()
def _grow(
    bins: np.ndarray, codes: np.ndarray, generator: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    width, count = bins.shape
    drawn = np.bincount(generator.integers(0, count, count), minlength=count)
    rows = np.flatnonzero(drawn).astype(np.uint32)
    feature = np.full(2 * len(rows), -1, np.int32)
    cut, target = np.zeros_like(feature), np.zeros_like(feature)
    candidates = np.arange(width)
    totals = np.zeros(codes.max() + 1, np.int64)
    on_left = np.zeros_like(totals)
    # Per row of the node at hand, its class and its weight; then the same, ordered by bin.
    labels, weights = np.empty((2, len(rows)), np.uint32), np.empty((2, len(rows)), np.uint32)
    own_bins, ends = np.empty(len(rows), np.uint8), np.empty(BINS, np.uint32)
    nodes, pending = 1, [(0, 0, len(rows))]
    while pending:
        node, start, stop = pending.pop()
        own, weight, squares = rows[start:stop], 0, 0
        for i in range(len(own)):
            labels[0, i], weights[0, i] = codes[own[i]], drawn[own[i]]
            totals[labels[0, i]] += weights[0, i]
        for i in range(len(own)):
            weight += weights[0, i]
            squares += weights[0, i] * totals[labels[0, i]]
        target[node] = totals.argmax()
        best = 0.0
        for place in range(width if squares < weight * weight else 0):
            pick = place + int(generator.random() * (width - place))
            candidates[place], candidates[pick] = candidates[pick], candidates[place]
            column = bins[candidates[place]]
            ends[:] = 0
            for i in range(len(own)):
                own_bins[i] = column[own[i]]
                ends[own_bins[i]] += 1
            purity, at = _best_cut(
                own_bins[: len(own)], ends, labels, weights, totals, on_left, weight, squares
            )
            if purity > best:
                best, feature[node], cut[node] = purity, candidates[place], at
            if best > 0 and place + 1 >= int(np.sqrt(width)):
                break
        totals[:] = 0
        if feature[node] < 0:
            continue
        column, middle = bins[feature[node]], 0
        for i in range(len(own)):
            if column[own[i]] <= cut[node]:
                own[i], own[middle] = own[middle], own[i]
                middle += 1
        target[node] = nodes
        pending.append((nodes, start, start + middle))
        pending.append((nodes + 1, start + middle, stop))
        nodes += 2
    return feature[:nodes], cut[:nodes], target[:nodes]


@kernel(inline="always")
def _best_cut(
    own_bins: np.ndarray,
    ends: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
    on_left: np.ndarray,
    weight: int,
    squares: int,
) -> tuple[float, int]:
    """The largest sum over both sides of squared class counts / side's weight, and its bin.

    `ends` comes as the count of rows in each bin. The sum is 0 if they are all in one.
    """
    running = np.uint32(0)
    for at in range(BINS):
        running, ends[at] = running + ends[at], running
    for i in range(len(own_bins)):
        slot = ends[own_bins[i]]
        labels[1, slot], weights[1, slot] = labels[0, i], weights[0, i]
        ends[own_bins[i]] += 1

    best, best_at, last, done = 0.0, 0, 0, np.uint32(0)
    left, left_squares, cross = 0, 0, 0
    for at in range(BINS):
        if ends[at] == done:
            continue
        if left:
            right_squares = squares - 2 * cross + left_squares
            purity = left_squares / left + right_squares / (weight - left)
            if purity > best:
                best, best_at = purity, (last + at - 1) // 2  # midway across empty bins
        for slot in range(done, ends[at]):
            label, more = labels[1, slot], int(weights[1, slot])
            left_squares += more * (2 * on_left[label] + more)
            cross += more * totals[label]
            on_left[label] += more
            left += more
        last, done = at, ends[at]
    for i in range(len(own_bins)):
        on_left[labels[0, i]] = 0
    return best, best_at


@kernel()
def _vote(
    vectors: np.ndarray,
    classes: int,
    roots: np.ndarray,
    feature: np.ndarray,
    threshold: np.ndarray,
    target: np.ndarray,
) -> np.ndarray:
    votes = np.zeros((len(vectors), classes), np.float32)
    for root in roots:
        for row in range(len(vectors)):
            node = root
            while feature[node] >= 0:
                node = root + target[node] + (vectors[row, feature[node]] > threshold[node])
            votes[row, target[node]] += 1
    return votes
