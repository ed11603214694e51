"""Pixels, HOG and local binary patterns side by side, from scikit-image."""

import warnings

import numpy as np
from skimage.feature import hog, local_binary_pattern

from pixgrove.features.encoder import Encoder, Setting
from pixgrove.features.handcrafted.params import HandcraftedParams

POINTS = 8
PATTERNS = POINTS + 2  # the uniform ones by their count of ones, and one for all the rest


def parts(images: np.ndarray, params: HandcraftedParams) -> dict[str, np.ndarray]:
    """The three kinds of features of grey (n, size, size) images from 0 to 255."""
    count, size = images.shape[:2]
    cell = (size // params.cells,) * 2
    gradients = [hog(image, params.orientations, cell, (2, 2)) for image in images]
    # It warns that rounding in its interpolation can make equal pixels unequal. At zero it cannot,
    # so a plain background is moved there.
    images_from_zero = images - images.min(axis=(1, 2), keepdims=True)
    warnings.filterwarnings("ignore", "Applying `local_binary_pattern`")
    patterns = np.stack(
        [local_binary_pattern(image, POINTS, 1, "uniform") for image in images_from_zero]
    )
    band = np.arange(size) * params.cells // size
    bins = (band[:, None] * params.cells + band) * PATTERNS + patterns.astype(int)
    histograms = [np.bincount(own.ravel(), minlength=params.cells**2 * PATTERNS) for own in bins]
    found = {
        "pixels": images.reshape(count, -1) / 255,
        "hog": np.stack(gradients),
        "lbp": np.sqrt(np.stack(histograms) / size**2),
    }
    return {name: values.astype(np.float32) for name, values in found.items()}


def load(params: HandcraftedParams, setting: Setting) -> Encoder:
    return Encoder(
        params.size, 1, 64, lambda images: np.hstack([*parts(images[..., 0], params).values()])
    )
