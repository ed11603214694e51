"""Disturbed copies of a collection."""

import numpy as np

JITTER = 10 / 28  # of the side: 10 px on MNIST


def variant(images: np.ndarray, name: str, seed: int) -> np.ndarray:
    """`images` is (n, size, size, channels), from 0 to 255; so is the result."""
    generator = np.random.default_rng([seed, len(name)])
    count, size = images.shape[:2]
    if name == "scaled":
        # aI + b reaches twice the range. Halved and kept as floats, it loses nothing.
        gain, offset = generator.random((2, count, 1, 1, 1), np.float32)
        return (gain * images + 255 * offset) / 2
    if name == "jittered":
        reach = round(JITTER * size)
        moved = np.zeros_like(images)
        for row, (down, across) in enumerate(generator.integers(-reach, reach + 1, (count, 2))):
            moved[row, _kept(down, size), _kept(across, size)] = images[
                row, _kept(-down, size), _kept(-across, size)
            ]
        return moved
    return images


def _kept(shift: int, size: int) -> slice:
    """Where a side's pixels land after a shift. The rest leave the frame."""
    return slice(max(0, shift), size + min(0, shift))
