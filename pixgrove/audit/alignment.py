"""Whether two small grey pictures show the same image, perhaps cropped, mirrored or retouched.

One is laid over the other by Gauss-Newton steps on a scale and a shift per axis (Lucas and Kanade,
1981), from coarse to fine. Different photos of one kind of thing can agree in their broad shapes,
so the score is the correlation of their fine detail.
"""

import numpy as np

from pixgrove.kernels.compiling import kernel

COARSEST = 16  # px
ZOOMS = (1.0, 0.85, 1.18)  # tried as starts
STEPS = 8  # at each size
LEAST_OVERLAP = 0.55  # of each picture's area
# Broad shapes that correlate less than this end the search, so most pairs cost little.
LEAST_COARSE = 0.7
# Pixels of detail at 64 px. With fewer, or in a smaller picture, shapes such as digits agree by
# chance, and so must agree more closely.
AMPLE_DETAIL = 600

reordered = kernel(fastmath={"reassoc", "contract", "arcp"})


@reordered
def _halved(picture: np.ndarray) -> np.ndarray:
    small = np.empty((len(picture) // 2, len(picture) // 2), np.float32)
    for y in range(len(small)):
        for x in range(len(small)):
            top = picture[2 * y, 2 * x] + picture[2 * y, 2 * x + 1]
            small[y, x] = (top + picture[2 * y + 1, 2 * x] + picture[2 * y + 1, 2 * x + 1]) / 4
    return small


@reordered
def _warped(picture: np.ndarray, place: np.ndarray) -> np.ndarray:
    """Bilinear samples at x' = place[0] x + place[1], and so for y, in sides from the centre.

    What falls outside is -1.
    """
    side = len(picture)
    out, middle = np.full((side, side), -1, np.float32), (side - 1) / 2
    for y in range(side):
        down = middle + place[2] * (y - middle) + place[3] * side
        if not -0.5 <= down <= side - 0.5:
            continue
        top = min(int(max(down, 0)), side - 2)
        low = min(max(down - top, 0), 1)
        for x in range(side):
            across = middle + place[0] * (x - middle) + place[1] * side
            if -0.5 <= across <= side - 0.5:
                left = min(int(max(across, 0)), side - 2)
                right = min(max(across - left, 0), 1)
                upper = picture[top, left] * (1 - right) + picture[top, left + 1] * right
                lower = picture[top + 1, left] * (1 - right) + picture[top + 1, left + 1] * right
                out[y, x] = upper * (1 - low) + lower * low
    return out


@reordered
def _inside(moved: np.ndarray, y: int, x: int) -> bool:
    return min(moved[y, x - 1], moved[y, x + 1], moved[y - 1, x], moved[y + 1, x]) >= 0


@reordered
def _step(fixed: np.ndarray, moved: np.ndarray, place: np.ndarray) -> float:
    """Improve `place` by fitting fixed = gain (moved + slopes . change) + offset.

    Returns the correlation that the fit foretells.
    """
    side = len(fixed)
    sums, terms = np.zeros((7, 7)), np.ones(7)  # terms: 1, moved, four slopes, fixed
    for y in range(1, side - 1):
        for x in range(1, side - 1):
            if _inside(moved, y, x):
                terms[1], terms[6] = moved[y, x], fixed[y, x]
                terms[3] = (moved[y, x + 1] - moved[y, x - 1]) * side / 2
                terms[5] = (moved[y + 1, x] - moved[y - 1, x]) * side / 2
                terms[2] = terms[3] * ((x + 0.5) / side - 0.5)
                terms[4] = terms[5] * ((y + 0.5) / side - 0.5)
                for i in range(7):
                    for j in range(7):
                        sums[i, j] += terms[i] * terms[j]
    variance = sums[6, 6] - sums[0, 6] ** 2 / max(sums[0, 0], 1)
    for i in range(6):  # Gauss-Jordan, which leaves the residual in the last corner
        sums[i, i] = max(sums[i, i], 0) + 1e-3
        for j in range(7):
            if j != i:
                factor = sums[j, i] / sums[i, i]
                for column in range(7):
                    sums[j, column] -= factor * sums[i, column]
    gain = sums[1, 6] / sums[1, 1]
    if gain < 0.1 or variance < 1:
        return 0
    for axis in 0, 2:
        stretch, shift = (sums[axis + 2, 6] / sums[axis + 2, axis + 2] / gain, sums[axis + 3, 6])
        place[axis + 1] += place[axis] * shift / sums[axis + 3, axis + 3] / gain
        place[axis] *= 1 + stretch
    return np.sqrt(max(0, 1 - sums[6, 6] / variance))


@reordered
def _detail_correlation(fixed: np.ndarray, moved: np.ndarray) -> float:
    """Of the slopes, with strong ones damped so that a shared outline or frame cannot carry it.

    Pixels near white are left out, as brightening wipes out their detail.
    """
    both = own = other = 1e-9
    for y in range(1, len(fixed) - 1):
        for x in range(1, len(fixed) - 1):
            if _inside(moved, y, x) and max(fixed[y, x], moved[y, x]) < 250:
                a, b = fixed[y, x + 1] - fixed[y, x - 1], fixed[y + 1, x] - fixed[y - 1, x]
                c, d = moved[y, x + 1] - moved[y, x - 1], moved[y + 1, x] - moved[y - 1, x]
                first, second = a * a + b * b, c * c + d * d
                both += (a * c + b * d) / np.sqrt((first + 100) * (second + 100))
                own += first / (first + 100)
                other += second / (second + 100)
    mismatch = 1 - both / np.sqrt(own * other)
    if min(own, other) < len(fixed):
        return 0
    ample = AMPLE_DETAIL * (64 / len(fixed)) ** 0.5
    return min(1, max(0, 1 - mismatch * max(1, ample / max(own, other)) ** 2))


@reordered
def _start(fixed: np.ndarray, moving: np.ndarray, mirror: float) -> np.ndarray:
    best, best_fit = np.zeros(4), -1.0
    for zoom in ZOOMS:
        place = np.array([mirror * zoom, 0.0, zoom, 0.0])
        fit = _step(fixed, _warped(moving, place), place)
        if fit > best_fit:
            best, best_fit = place, fit
    return best


@reordered
def pair_similarity(first: np.ndarray, second: np.ndarray) -> float:
    """From 0 to 1, for square uint8 pictures whose side is 16 times a power of 2."""
    fixed, moving = [first.astype(np.float32)], [second.astype(np.float32)]
    while len(fixed[0]) > COARSEST:
        fixed.insert(0, _halved(fixed[0]))
        moving.insert(0, _halved(moving[0]))
    best = 0.0
    for mirror in 1.0, -1.0:
        place, fits = _start(fixed[0], moving[0], mirror), True
        for level in range(len(fixed)):
            fit = 0.0
            for _ in range(STEPS):
                fit, before = _step(fixed[level], _warped(moving[level], place), place), fit
                if fit - before < 0.002:
                    break
            area = abs(place[0]) * place[2]
            if not (fits := fit > LEAST_COARSE and LEAST_OVERLAP < area < 1 / LEAST_OVERLAP):
                break
        if fits:
            moved = _warped(moving[-1], place)
            if np.mean(moved >= 0) * min(area, 1) > LEAST_OVERLAP:
                best = max(best, _detail_correlation(fixed[-1], moved))
    return best
