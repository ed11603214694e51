"""Describe images by how near their patches are to each visual word."""

from dataclasses import dataclass

import numpy as np

from pixgrove.features.hog_bow.hog import describe
from pixgrove.features.hog_bow.params import Configuration
from pixgrove.kernels.compiling import kernel


@dataclass(frozen=True)
class Dictionary:
    shape: Configuration
    words: np.ndarray  # (words, descriptor)

    def histograms(self, images: np.ndarray, regions: int) -> np.ndarray:
        """(n, regions squared, words), summing to 1 for each image.

        Each patch is shared among the words by inverse squared distance.
        """
        descriptors = describe(images, self.shape)
        count, across = descriptors.shape[:2]
        regions = min(regions, across)
        band = np.arange(across) * regions // across
        region = (band[:, None] * regions + band).ravel()
        flat = descriptors.reshape(-1, descriptors.shape[3])
        out = np.zeros((count, regions**2, len(self.words)), np.float32)
        squares = [np.einsum("ij,ij->i", rows, rows) for rows in (flat, self.words)]
        _share(flat @ self.words.T, squares[0], squares[1], region, out)
        return out


def placed(dictionaries: list[Dictionary], images: np.ndarray, regions: int) -> np.ndarray:
    """Each configuration's histograms by region, side by side. After the square root, Euclidean
    distance is Hellinger's, which suits histograms."""
    parts = [found.histograms(images, regions).reshape(len(images), -1) for found in dictionaries]
    return np.sqrt(np.hstack(parts))


@kernel(fastmath=True)
def _share(
    products: np.ndarray,
    patch_squares: np.ndarray,
    word_squares: np.ndarray,
    region: np.ndarray,
    out: np.ndarray,
) -> None:
    for patch in range(len(products)):
        weights, total = products[patch], np.float32(0)
        for word in range(len(weights)):
            distance = patch_squares[patch] + word_squares[word] - np.float32(2) * weights[word]
            weights[word] = np.float32(1) / max(distance, np.float32(1e-4))
            total += weights[word]
        histogram = out[patch // len(region), region[patch % len(region)]]
        factor = np.float32(1) / (total * np.float32(len(region)))
        for word in range(len(weights)):
            histogram[word] += weights[word] * factor
