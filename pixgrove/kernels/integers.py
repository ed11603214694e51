"""Matrix products in 8 or 16-bit integers.

Each row on the left and each column on the right is rounded by its own range. So there is nothing
to calibrate, and a row's result does not depend on the other rows.
"""

from typing import NamedTuple

import numpy as np

from pixgrove.kernels.compiling import kernel
from pixgrove.kernels.extremes import larger, smaller
from pixgrove.kernels.tile import COLUMNS, ROWS, narrow_tile, wide_tile

BAND_BYTES = 200_000  # of rows kept in the level 2 cache while the columns stream past


class Rows(NamedTuple):
    words: np.ndarray  # int32 (rows up to whole tiles, depth in words)
    ranges: np.ndarray  # each row's step and lowest value


class Columns(NamedTuple):
    panels: np.ndarray  # int32 (panels, depth in words, COLUMNS)
    finish: np.ndarray  # (panels, 3, COLUMNS): each column's step, sum and bias
    narrow: bool  # bytes rather than int16


@kernel()
def aligned(count: int) -> np.ndarray:
    """Words that start a cache line, as a vector that spans two lines takes twice as long."""
    spare = np.empty(count + 15, np.int32)
    start = (64 - np.int64(spare.ctypes.data) % 64) % 64 // 4
    return spare[start : start + count]


@kernel()
def _levels(depth: int, narrow: bool) -> int:
    """Either side of zero on the right; twice as many in all on the left. No sum can overflow."""
    return 127 if narrow else min(16383, int(np.sqrt(2**30 / depth)) - 1)


@kernel(fastmath=True)
def round_rows(matrix: np.ndarray, depth: int, narrow: bool) -> Rows:
    """Of the first `depth` columns of a float32 matrix in C order."""
    count, width = -(-len(matrix) // ROWS) * ROWS, -(-depth // (4 if narrow else 2))
    words, ranges = np.empty((count, width), np.int32), np.zeros((count, 2), np.float32)
    top = np.float32(2 * _levels(depth, narrow) + 1)
    for i in range(len(matrix)):
        row = matrix[i, :depth]
        low = high = row[0]
        for k in range(len(row)):
            low, high = smaller(low, row[k]), larger(high, row[k])
        step = max(high - low, np.float32(1e-20)) / top
        ranges[i, 0], ranges[i, 1], factor = step, low, np.float32(1) / step
        if narrow:
            small = words[i].view(np.uint8)
            for k in range(len(row)):
                small[k] = np.int32((row[k] - low) * factor + np.float32(0.5))
        else:
            large = words[i].view(np.int16)
            for k in range(len(row)):
                large[k] = np.int32((row[k] - low) * factor + np.float32(0.5))
    return Rows(words, ranges)


@kernel(fastmath=True)
def round_columns(matrix: np.ndarray, bias: np.ndarray, narrow: bool) -> Columns:
    """Of a float32 (depth, width) matrix in C order. `bias` is added to each row of a product."""
    (depth, width), per_word = matrix.shape, 4 if narrow else 2
    count, words, bits = -(-width // COLUMNS), -(-depth // per_word), 32 // per_word
    panels = aligned(count * words * COLUMNS).reshape(count, words, COLUMNS)
    finish = aligned(count * 3 * COLUMNS).view(np.float32).reshape(count, 3, COLUMNS)
    for panel in range(count):
        for word in panels[panel], finish[panel].view(np.int32):
            word.fill(0)
        first, used = panel * COLUMNS, min(COLUMNS, width - panel * COLUMNS)
        steps, sums, factors = finish[panel, 0], finish[panel, 1], finish[panel, 2]
        for k in range(depth):
            line = matrix[k, first:]
            for j in range(used):
                steps[j] = larger(steps[j], abs(line[j]))
        for j in range(used):
            steps[j] = max(steps[j], np.float32(1e-15)) / np.float32(_levels(depth, narrow))
            factors[j] = np.float32(1) / steps[j]
        for k in range(depth):
            line, target = matrix[k, first:], panels[panel, k // per_word]
            shift, mask = np.int32(k % per_word * bits), np.int32(2**bits - 1)
            for j in range(used):
                level = np.rint(line[j] * factors[j])
                target[j] |= np.int32((np.int32(level) & mask) << shift)
                sums[j] += level * steps[j]
        for j in range(used):
            finish[panel, 2, j] = bias[first + j]
    return Columns(panels, finish, narrow)


@kernel()
def multiply(rows: Rows, columns: Columns) -> np.ndarray:
    """The product as float32, with rows and columns up to whole tiles."""
    (count, words), (panels, finish, narrow) = rows.words.shape, columns
    width, band = len(panels) * COLUMNS, max(1, BAND_BYTES // (4 * words * ROWS)) * ROWS
    out = aligned(count * width).view(np.float32).reshape(count, width)
    for top in range(0, count, band):
        for panel in range(len(panels)):
            right, last = panels[panel].ctypes.data, finish[panel].ctypes.data
            for row in range(top, min(top + band, count), ROWS):
                left, ranges = rows.words[row].ctypes.data, rows.ranges[row].ctypes.data
                target = out[row, panel * COLUMNS :].ctypes.data
                if narrow:
                    narrow_tile(left, ranges, right, last, target, words, width)
                else:
                    wide_tile(left, ranges, right, last, target, words, width)
    return out
