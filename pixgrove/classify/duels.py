"""Sequential minimal optimisation, choosing pairs as libsvm does (Fan, Chen and Lin, 2005).

libsvm fits one duel after another, from a table of all pairs in double precision. Here duels run
side by side, each on the blocks of the kernel that it needs, and every loop is vectorised.
"""

import numpy as np

from pixgrove.kernels.compiling import kernel
from pixgrove.kernels.extremes import larger, smaller

f32 = np.float32
TOLERANCE, BARRED = f32(1e-3), f32(1e9)
# Not `reassoc`, under which adding BARRED could round the other terms away.
vectorised = kernel(fastmath={"nnan", "nsz", "contract"})


@kernel()
def fight(
    own: int,
    others: np.ndarray,
    starts: np.ndarray,
    within: np.ndarray,
    places: np.ndarray,
    between: np.ndarray,
    c: float,
    pulls: np.ndarray,
    offsets: np.ndarray,
) -> None:
    """Class `own` against each of `others`, whose images are the columns of `between`.

    A class's images begin at `starts`, and its kernel with itself at `places` in `within`.
    """
    first = len(between)
    for other in others:
        second, column = starts[other + 1] - starts[other], starts[other] - starts[others[0]]
        blocks = within[places[own] :], within[places[other] :], between, column
        weights, offsets[own, other] = _solve(first, second, blocks, f32(c))
        for i in range(first):
            pulls[other, starts[own] + i] = weights[i]
        for i in range(second):
            pulls[own, starts[other] + i] = -weights[first + i]


@vectorised
def _row(i: np.int32, first: int, blocks: tuple, rows: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Of the duel's kernel. It is put together when first needed, as most rows never are."""
    (own, other, between, column), row = blocks, rows[i]
    if not known[i]:
        known[i], second = True, len(row) - first
        left = own[i * first :] if i < first else between[:, column + i - first]
        right = between[i, column:] if i < first else other[(i - first) * second :]
        for k in range(first):
            row[k] = left[k]
        rest = row[first:]
        for k in range(second):
            rest[k] = right[k]
    return row


@vectorised
def _place(values: np.ndarray, wanted: f32) -> np.int32:
    place = np.int32(0)
    for k in range(len(values)):
        place = max(place, np.int32(k) if values[k] == wanted else np.int32(0))
    return place


@vectorised
def _solve(first: int, second: int, blocks: tuple, c: f32) -> tuple[np.ndarray, f32]:
    """Signed weights, from 0 to c for the first class and from -c to 0 for the second; and the
    offset. The kernel's diagonal is 1."""
    count = first + second
    rows, known = np.empty((count, count), f32), np.zeros(count, np.bool_)
    weights, slopes, scores = np.zeros(count, f32), np.empty(count, f32), np.empty(count, f32)
    no_rise, no_fall = np.zeros(count, f32), np.zeros(count, f32)
    for k in range(count):
        slopes[k] = 1 if k < first else -1
        (no_fall if k < first else no_rise)[k] = BARRED
    top = low = f32(0)
    for _ in range(1000 * count):
        top, low = -BARRED, BARRED
        for k in range(count):
            scores[k] = slopes[k] - no_rise[k]
            top, low = larger(top, scores[k]), smaller(low, slopes[k] + no_fall[k])
        if top - low < TOLERANCE:
            break
        i, best = _place(scores, top), f32(0)
        rising = _row(i, first, blocks, rows, known)
        for k in range(count):
            gap = larger(top - (slopes[k] + no_fall[k]), f32(0))
            scores[k] = gap * gap / larger(f32(1) - rising[k], f32(1e-7))
            best = larger(best, scores[k])
        j = _place(scores, best)
        falling = _row(j, first, blocks, rows, known)
        ceiling, floor = c if i < first else f32(0), f32(0) if j < first else -c
        up, down = ceiling - weights[i], weights[j] - floor
        step = min(up, down, (top - slopes[j]) / larger(f32(2) - f32(2) * rising[j], f32(1e-7)))
        weights[i] = ceiling if step == up else weights[i] + step
        weights[j] = floor if step == down else weights[j] - step
        no_rise[i], no_fall[i] = BARRED * (step == up), 0
        no_rise[j], no_fall[j] = 0, BARRED * (step == down)
        for k in range(count):
            slopes[k] -= step * (rising[k] - falling[k])
    return weights, (top + low) / f32(2)
