"""Learn the dictionaries and the embedding's projection. No label is used."""

import numpy as np

from pixgrove.features.hog_bow.hog import describe, enlarged
from pixgrove.features.hog_bow.params import Configuration, HogBowParams
from pixgrove.features.hog_bow.words import Dictionary, placed
from pixgrove.labels import capped
from pixgrove.models import Model
from pixgrove.parallel import parallel_map, spans
from pixgrove.progress import progress
from pixgrove.structure.kmeans import kmeans
from pixgrove.structure.neighbours import nearest
from pixgrove.structure.pca import fit_pca

PROJECTION_IMAGES = 8000
ITERATIONS = 30


def scale_for(side: int, params: HogBowParams) -> int:
    """How many times `params.size` an image of this side is read at."""
    return max(1, min(params.photo_scale, side // params.size))


def train_hog_bow(images: np.ndarray, params: HogBowParams, seed: int) -> Model:
    """`images` is grey uint8 (n, size, size)."""
    scale = images.shape[1] // params.size
    arrays: dict[str, np.ndarray] = {}
    dictionaries = []
    for number, shape in enumerate(progress("Dictionaries", params.configurations)):
        dictionary, pictures = _learn_words(images, enlarged(shape, scale), params, seed)
        arrays |= {f"words{number}": dictionary.words, f"pictures{number}": pictures}
        dictionaries.append(dictionary)

    sample = images[capped(np.arange(len(images)), PROJECTION_IMAGES, seed)]
    chunks = spans(len(sample), 128)
    vectors = parallel_map(lambda s: placed(dictionaries, sample[s], params.regions), chunks)
    principal = fit_pca(np.concatenate(list(vectors)), params.dimensions)
    # A random rotation keeps all distances and spreads the variance over the columns. Without it,
    # standardising would blow the weakest components up to the size of the strongest.
    noise = np.random.default_rng(seed).standard_normal((principal.axes.shape[1],) * 2, np.float32)
    projection = principal.axes @ np.linalg.qr(noise)[0]
    return Model({"scale": scale}, arrays | {"mean": principal.mean, "projection": projection})


def _learn_words(
    images: np.ndarray, shape: Configuration, params: HogBowParams, seed: int
) -> tuple[Dictionary, np.ndarray]:
    """The dictionary, and for each word the patch that is nearest to it."""
    across = (images.shape[1] - shape.patch) // shape.stride + 1
    enough = -(-params.dictionary_max_patches // across**2)
    sample = images[capped(np.arange(len(images)), enough, seed)]
    descriptors = describe(sample, shape)
    flat = descriptors.reshape(-1, descriptors.shape[3])[: params.dictionary_max_patches]
    words = kmeans(flat, params.words, seed, iterations=ITERATIONS).centres
    windows = np.lib.stride_tricks.sliding_window_view(sample, (shape.patch,) * 2, axis=(1, 2))
    places = np.unravel_index(nearest(words, flat, 1)[:, 0], descriptors.shape[:3])
    return Dictionary(shape, words), windows[:, :: shape.stride, :: shape.stride][places]
