"""The two halves of a transformer block, for one image, with products in integers.

Tokens are float32 (count, width) and change in place. Norms have no weights of their own here.
"""

import numpy as np

from pixgrove.kernels.compiling import kernel
from pixgrove.kernels.extremes import larger, smaller
from pixgrove.kernels.integers import Columns, multiply, round_columns, round_rows

f32 = np.float32
BAND = 132  # tokens whose hidden layer is computed at once


@kernel(fastmath=True, inline="always")
def _two_to(power: f32) -> f32:
    """Within 5e-6 of its value. Unlike `np.exp`, it compiles to vector instructions."""
    power = smaller(larger(power, f32(-60)), f32(60))
    whole = np.floor(power)
    part = power - whole
    series = f32(0.2414427569) + part * (f32(0.0520114606) + part * f32(0.0135341679))
    series = f32(1.0000025934) + part * (f32(0.6930038345) + part * series)
    return series * np.int32((np.int32(whole) + 127) << 23).view(np.float32)


@kernel(fastmath=True)
def gelu(values: np.ndarray) -> None:
    """x times the normal distribution function, taken as a logistic function of a polynomial."""
    for i in range(len(values)):
        x = values[i]
        square = smaller(x * x, f32(50))
        power = x * (f32(-2.3011213) + square * (f32(-0.1067757) + square * f32(0.00101426)))
        values[i] = x / (f32(1) + _two_to(power))


@kernel(fastmath=True)
def _softmax(scores: np.ndarray, count: int) -> None:
    """In base 2, over the first `count` columns."""
    for i in range(len(scores)):
        row = scores[i, :count]
        highest, total = row[0], f32(0)
        for k in range(len(row)):
            highest = larger(highest, row[k])
        for k in range(len(row)):
            row[k] = _two_to(row[k] - highest)
            total += row[k]
        for k in range(len(row)):
            row[k] *= f32(1) / total


@kernel(fastmath=True)
def _normed_product(tokens: np.ndarray, layer: Columns, epsilon: float) -> np.ndarray:
    rows = round_rows(tokens, tokens.shape[1], layer.narrow)
    for i in range(len(tokens)):
        token, squares = tokens[i], f32(0)
        for k in range(len(token)):
            squares += token[k] * token[k]
        factor = 1 / np.sqrt(squares / len(token) + epsilon)
        rows.ranges[i, 0] *= factor
        rows.ranges[i, 1] *= factor
    return multiply(rows, layer)


@kernel(fastmath=True)
def _add_product(tokens: np.ndarray, inputs: np.ndarray, depth: int, layer: Columns) -> None:
    product = multiply(round_rows(inputs, depth, layer.narrow), layer)
    for i in range(len(tokens)):
        token, change = tokens[i], product[i]
        for k in range(len(token)):
            token[k] += change[k]


@kernel(fastmath=True)
def _copy(source: np.ndarray, start: int, target: np.ndarray, to: int, width: int) -> None:
    """Some columns. Numba's own assignment of slices is several times slower."""
    for i in range(len(target)):
        given, taken = source[i, start:], target[i, to:]
        for k in range(width):
            taken[k] = given[k]


@kernel(fastmath=True)
def attend(
    tokens: np.ndarray,
    sizes: np.ndarray,
    wanted: int,
    heads: int,
    qkv: Columns,
    out: Columns,
    epsilon: float,
) -> np.ndarray:
    """Changes the first `wanted` tokens. The queries' weights hold the scale of the scores.

    A token counts as `sizes` patches. Returns the attention that the class token pays to each.
    """
    (count, width), size = tokens.shape, tokens.shape[1] // heads
    projected, mixed = _normed_product(tokens, qkv, epsilon), np.empty((wanted, width), f32)
    queries, values = np.empty((wanted, size), f32), np.empty((count, size), f32)
    keys, no_bias = np.empty((size, count), f32), np.zeros(size, f32)
    favour, attention = np.log2(sizes), np.zeros(count, f32)
    for start in range(0, width, size):
        _copy(projected, start, queries, 0, size)
        _copy(projected, 2 * width + start, values, 0, size)
        for i in range(count):
            key = projected[i, width + start :]
            for k in range(size):
                keys[k, i] = key[k]
        scores = multiply(round_rows(queries, size, False), round_columns(keys, favour, False))
        _softmax(scores[:wanted], count)
        for i in range(count):
            attention[i] += scores[0, i] / heads
        shares = round_rows(scores[:wanted], count, False)
        _copy(multiply(shares, round_columns(values, no_bias, False)), 0, mixed, start, size)
    _add_product(tokens[:wanted], mixed, width, out)
    return attention


@kernel(fastmath=True)
def feed_forward(
    tokens: np.ndarray, hidden: int, up: Columns, down: Columns, epsilon: float
) -> None:
    for top in range(0, len(tokens), BAND):
        band = tokens[top : top + BAND]
        units = _normed_product(band, up, epsilon)[: len(band)]
        gelu(units.reshape(-1))
        _add_product(band, units, hidden, down)
