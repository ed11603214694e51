"""A random forest with Gini splits, grown to pure leaves, as scikit-learn's defaults grow it.

scikit-learn sorts at every node and sums over all classes at every threshold. Here features are
ranked into bins once, and a node's rows stay in the order of their classes. One class at a time
is then added to the sums for all thresholds at once, which the processor takes as a few vectors.
"""

import numpy as np

from pixgrove.kernels.compiling import kernel
from pixgrove.kernels.extremes import larger
from pixgrove.kernels.integers import aligned
from pixgrove.parallel import parallel_map, spans

BINS = 64
# Parts of one array of sums by threshold, so that the compiler can tell that they do not overlap.
OWN, LEFT, LEFT_SQUARES, RIGHT_SQUARES = range(0, 4 * BINS, BINS)
FEW_ROWS = 48  # of a class in a node. More are counted by bin first.
f32 = np.float32


def fit_forest(
    vectors: np.ndarray, codes: np.ndarray, trees: int, seed: int
) -> dict[str, np.ndarray]:
    """All trees' nodes. An inner node's `target` is its left child; a leaf's is its class."""
    order = np.argsort(codes, kind="stable")
    columns, codes = np.ascontiguousarray(vectors[order].T), codes[order].astype(np.uint32)
    ranks = (np.arange(1, BINS) * len(codes)) // BINS
    edges = np.sort(columns, axis=1)[:, ranks]
    bins = np.stack(
        [e.searchsorted(c).astype(np.uint8) for e, c in zip(edges, columns, strict=True)]
    )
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
    candidates, spare, sums = np.arange(width), np.empty_like(rows), aligned(4 * BINS).view(f32)
    # Of the node at hand: each row's weight, and each class's weight and last row plus one.
    weights, totals, ends = np.empty(len(rows), f32), np.empty(len(rows), f32), np.empty_like(rows)
    nodes, pending = 1, [(0, 0, len(rows))]
    while pending:
        node, start, stop = pending.pop()
        own, classes = rows[start:stop], 0
        for i in range(len(own)):
            if i == 0 or codes[own[i]] != codes[own[i - 1]]:
                totals[classes], classes = 0, classes + 1
            weights[i], ends[classes - 1] = drawn[own[i]], i + 1
            totals[classes - 1] += weights[i]
        target[node], best = codes[own[ends[totals[:classes].argmax()] - 1]], 0.0
        for place in range(width if classes > 1 else 0):
            pick = place + int(generator.random() * (width - place))
            candidates[place], candidates[pick] = candidates[pick], candidates[place]
            purity = _purities(bins, candidates[place], own, weights, totals, ends, classes, sums)
            if purity > best:
                first = last = sums[OWN : OWN + BINS].argmax()
                while sums[LEFT + last + 1] == sums[LEFT + first]:
                    last += 1  # the cut goes midway across empty bins
                best, feature[node], cut[node] = purity, candidates[place], (first + last) // 2
            if best > 0 and place + 1 >= int(np.sqrt(width)):
                break
        if feature[node] < 0:
            continue
        column, middle = bins[feature[node]], 0
        for i in range(len(own)):
            own[middle] = spare[i - middle] = row = own[i]
            middle += column[row] <= cut[node]
        for i in range(middle, len(own)):
            own[i] = spare[i - middle]
        target[node] = nodes
        pending.append((nodes, start, start + middle))
        pending.append((nodes + 1, start + middle, stop))
        nodes += 2
    return feature[:nodes], cut[:nodes], target[:nodes]


@kernel(fastmath={"nnan", "nsz", "contract"})
def _purities(
    bins: np.ndarray,
    feature: int,
    rows: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
    ends: np.ndarray,
    classes: int,
    sums: np.ndarray,
) -> f32:
    """Leaves in OWN, for each threshold, the sum over both sides of squared class weights over
    the side's weight; or 0 if a side is empty. Returns the largest."""
    for at in range(4 * BINS):
        sums[at] = 0
    start, weight = np.uint32(0), f32(0)
    for number in range(classes):
        stop, total = ends[number], totals[number]
        if stop - start > FEW_ROWS:
            for i in range(start, stop):
                sums[bins[feature, rows[i]]] += weights[i]
            running = f32(0)
            for at in range(BINS):
                sums[at] = running = running + sums[at]
        else:
            for i in range(start, stop):
                first, more = f32(bins[feature, rows[i]]), weights[i]
                for at in range(BINS):
                    sums[at] += more if f32(at) >= first else f32(0)
        for at in range(BINS):
            left, sums[at] = sums[at], 0
            sums[LEFT + at] += left
            sums[LEFT_SQUARES + at] += left * left
            sums[RIGHT_SQUARES + at] += (total - left) * (total - left)
        start, weight = stop, weight + total
    best = f32(0)
    for at in range(BINS):
        left, right = sums[LEFT + at], weight - sums[LEFT + at]
        both = sums[LEFT_SQUARES + at] * right + sums[RIGHT_SQUARES + at] * left
        sums[at] = both / larger(left * right, f32(1))
        best = larger(best, sums[at])
    return best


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
