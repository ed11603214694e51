"""3 x 3 convolutions with a quarter of the products (Lavin and Gray, 2016, F(4 x 4, 3 x 3)).

Each tile of 4 x 4 pixels, with its margin, becomes 36 terms a channel, and so does each filter.
The convolution is then one matrix product per term. Images are float32 (n, height, width,
channels), with channels in multiples of COLUMNS. Filters are (36, panels, inputs, COLUMNS).
"""

import numpy as np
from numba import prange

from pixgrove.kernels.compiling import kernel
from pixgrove.kernels.floats import COLUMNS, ROWS, product_tile, transform_by

TILE, WINDOW, TERMS = 4, 6, 36
BAND = 32  # tiles whose terms stay in the processor's cache together

# From interpolation at 0, 1, -1, 2, -2 and infinity.
OF_INPUTS = np.array(
    [
        [4, 0, -5, 0, 1, 0],
        [0, -4, -4, 1, 1, 0],
        [0, 4, -4, -1, 1, 0],
        [0, -2, -1, 2, 1, 0],
        [0, 2, -1, -2, 1, 0],
        [0, 4, 0, -5, 0, 1],
    ]
)
OF_FILTERS = (
    np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / 24
)
TO_OUTPUTS = np.array(
    [[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]]
)
_of_inputs, _to_outputs, _of_gradients = map(transform_by, (OF_INPUTS, TO_OUTPUTS, TO_OUTPUTS.T))


def room(parts: int, channels: int) -> np.ndarray:
    """For each thread, a band's matrix for each term, and then one pixel outside the image.

    Each is a cache line longer than it need be, or all would compete for the same few lines.
    """
    length = BAND * channels + COLUMNS
    spare = np.empty(parts * (TERMS + 1) * length + COLUMNS, np.float32)
    start = -spare.ctypes.data % 64 // 4
    terms = spare[start : start - COLUMNS].reshape(parts, TERMS + 1, length)
    terms[:, TERMS, :channels] = 0
    return terms


@kernel()
def _address(array: np.ndarray, floats: int) -> np.int64:
    return np.int64(array.ctypes.data) + 4 * floats


@kernel()
def _bands(images: np.ndarray, part: int, parts: int) -> range:
    """The first tile of each band that one thread takes."""
    count, height, width, _ = images.shape
    bands = -(-count * -(-height // TILE) * -(-width // TILE) // BAND)
    return range(bands * part // parts * BAND, bands * (part + 1) // parts * BAND, BAND)


@kernel()
def _locate(
    images: np.ndarray, tile: int, side: int, terms: np.ndarray, places: np.ndarray
) -> None:
    """Fill `places` with the addresses of the side x side pixels about a tile, and of its terms."""
    count, height, width, channels = images.shape
    down, across, margin = -(-height // TILE), -(-width // TILE), (side - TILE) // 2
    top, left = tile // across % down * TILE - margin, tile % across * TILE - margin
    image, outside = tile // (down * across), _address(terms, TERMS * terms.shape[1])
    for y in range(side):
        within = image < count and 0 <= top + y < height
        for x in range(side):
            pixel = _address(images, ((image * height + top + y) * width + left + x) * channels)
            places[0, y * side + x] = pixel if within & (0 <= left + x < width) else outside
    for term in range(TERMS):
        places[1, term] = _address(terms, term * terms.shape[1] + tile % BAND * channels)


@kernel(parallel=True)
def convolve(
    images: np.ndarray, filters: np.ndarray, out: np.ndarray, rooms: tuple[np.ndarray, np.ndarray]
) -> None:
    """With a border of zeros, so that `out` has the images' size. `rooms` has a `room` for each."""
    (all_given, all_made), inputs, outputs = rooms, images.shape[3], out.shape[3]
    for part in prange(len(all_given)):
        given, made, places = all_given[part], all_made[part], np.empty((2, TERMS), np.int64)
        for first in _bands(images, np.int64(part), len(all_given)):
            for tile in range(first, first + BAND):
                _locate(images, tile, WINDOW, given, places)
                _of_inputs(places[0], places[1], inputs)
            for term in range(TERMS):
                for column in range(0, outputs, COLUMNS):
                    right = _address(filters[term], column * inputs), COLUMNS
                    for row in range(0, BAND, ROWS):
                        left = _address(given[term], row * inputs), inputs, 1
                        target = _address(made[term], row * outputs + column), outputs
                        product_tile(left, right, target, inputs, False)
            for tile in range(first, first + BAND):
                _locate(out, tile, TILE, made, places)
                _to_outputs(places[1], places[0], outputs)


@kernel(parallel=True)
def add_gradient(
    images: np.ndarray, changes: np.ndarray, sums: np.ndarray, rooms: tuple[np.ndarray, np.ndarray]
) -> None:
    """From the outputs' gradient, `changes`, that of the filters. Each thread has its own sums."""
    (all_given, all_made), inputs, outputs = rooms, images.shape[3], changes.shape[3]
    for part in prange(len(all_given)):
        given, made, places = all_given[part], all_made[part], np.empty((2, TERMS), np.int64)
        for first in _bands(images, np.int64(part), len(all_given)):
            for tile in range(first, first + BAND):
                _locate(images, tile, WINDOW, given, places)
                _of_inputs(places[0], places[1], inputs)
                _locate(changes, tile, TILE, made, places)
                _of_gradients(places[0], places[1], outputs)
            for term in range(TERMS):
                for column in range(0, outputs, COLUMNS):
                    right = _address(made[term], column), outputs
                    for row in range(0, inputs, ROWS):
                        left = _address(given[term], row), 1, inputs
                        target = (
                            _address(sums[part, term], column * inputs + row * COLUMNS),
                            COLUMNS,
                        )
                        product_tile(left, right, target, BAND, True)
