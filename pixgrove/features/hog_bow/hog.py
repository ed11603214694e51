"""Histograms of oriented gradients for every patch of a batch, equal to scikit-image's `hog`."""

from functools import cache

import numpy as np

from pixgrove.features.hog_bow.params import Configuration
from pixgrove.kernels.compiling import kernel


def enlarged(shape: Configuration, scale: int) -> Configuration:
    lengths = {name: getattr(shape, name) * scale for name in ("patch", "stride", "cell")}
    return shape.model_copy(update=lengths)


def describe(images: np.ndarray, shape: Configuration) -> np.ndarray:
    """uint8 (n, size, size) to (n, rows of patches, columns, descriptor), normed by L2-Hys."""
    across = (images.shape[1] - shape.patch) // shape.stride + 1
    blocks = shape.patch // shape.cell - shape.block + 1
    length = (blocks * shape.block) ** 2 * shape.orientations
    out = np.empty((len(images), across, across, length), np.float32)
    sizes = shape.patch, shape.stride, shape.cell, shape.block, shape.orientations
    _describe(np.ascontiguousarray(images), *_tables(shape.orientations), *sizes, out)
    return out


@cache
def _tables(orientations: int) -> tuple[np.ndarray, np.ndarray]:
    """Magnitude and bin for each of the 511 x 511 gradients that 8-bit pixels can have."""
    down, across = np.mgrid[-255.0:256, -255.0:256].reshape(2, -1)
    angles = np.rad2deg(np.arctan2(down, across)) % 180
    edges = np.arange(1, orientations, dtype=np.float32) * np.float32(180 / orientations)
    bins = np.searchsorted(edges, angles, side="right")
    return np.hypot(down, across).astype(np.float32), bins.astype(np.uint8)


@kernel(fastmath=True)
def _describe(
    images: np.ndarray,
    magnitudes: np.ndarray,
    bins: np.ndarray,
    patch: int,
    stride: int,
    cell: int,
    block: int,
    orientations: int,
    out: np.ndarray,
) -> None:
    cells = patch // cell
    sums = np.empty((cells, cells, orientations), np.float32)
    cell_of = (np.arange(patch) // cell).astype(np.uint32)
    for image, row, column in np.ndindex(out.shape[:3]):
        pixels = images[image, row * stride :, column * stride :]
        sums[:] = 0
        for y in range(cells * cell):
            # Gradients across a patch's own border are zero, as if it were cut out first.
            above, below = (y - 1, y + 1) if 0 < y < patch - 1 else (y, y)
            for x in range(cells * cell):
                left, right = (x - 1, x + 1) if 0 < x < patch - 1 else (x, x)
                down = np.int64(pixels[below, x]) - pixels[above, x]
                across = np.int64(pixels[y, right]) - pixels[y, left]
                entry = np.uint64((down + 255) * 511 + across + 255)
                sums[cell_of[y], cell_of[x], bins[entry]] += magnitudes[entry]
        descriptor, filled = out[image, row, column], 0
        for top, first in np.ndindex((cells - block + 1, cells - block + 1)):
            start = filled
            for y, x, angle in np.ndindex((block, block, orientations)):
                descriptor[filled] = sums[top + y, first + x, angle] / np.float32(cell * cell)
                filled += 1
            _normalise(descriptor[start:filled], np.float32(0.2))
            _normalise(descriptor[start:filled], np.float32(1))


@kernel(fastmath=True)
def _normalise(values: np.ndarray, ceiling: np.float32) -> None:
    squares = np.float32(1e-10)
    for i in range(len(values)):
        squares += values[i] * values[i]
    factor = np.float32(1) / np.sqrt(squares)
    for i in range(len(values)):
        values[i] = min(values[i] * factor, ceiling)
