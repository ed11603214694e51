import numpy as np
import pytest
from scipy.spatial.distance import cdist
from skimage.feature import hog
from sklearn.metrics.pairwise import additive_chi2_kernel

from pixgrove.features.hog_bow.encoder import dictionaries_of
from pixgrove.features.hog_bow.hog import describe
from pixgrove.features.hog_bow.params import Configuration
from pixgrove.features.hog_bow.train import train_hog_bow
from pixgrove.features.hog_bow.vote import majority, nearest_histograms, vote
from pixgrove.features.hog_bow.words import Dictionary
from pixgrove.images.idx import read_idx
from tests.pictures import labels_for, stripes
from tests.projects import REPOSITORY


@pytest.fixture(scope="module")
def clothes():
    return read_idx(REPOSITORY / "data/sample/train-images-idx3-ubyte.gz", 3)


def assert_equals_scikit_image(images, shape):
    found = describe(images, shape)
    for image, row, column in np.ndindex(found.shape[:3]):
        patch = images[image, row * shape.stride :, column * shape.stride :][
            : shape.patch, : shape.patch
        ]
        expected = hog(patch, shape.orientations, (shape.cell,) * 2, (shape.block,) * 2)
        np.testing.assert_allclose(found[image, row, column], expected, atol=1e-5, rtol=0)


def test_hog_equals_scikit_images_in_the_three_configurations(clothes, defaults):
    for shape in defaults.hog_bow.configurations:
        assert_equals_scikit_image(clothes[:20], shape)


@pytest.mark.parametrize("seed", range(20))
def test_hog_equals_scikit_images_in_any_configuration(seed):
    generator = np.random.default_rng(seed)
    cell, block, more, stride, orientations = generator.integers(
        [2, 1, 0, 3, 1], [6, 4, 6, 9, 19]
    ).tolist()
    shape = Configuration(
        patch=cell * block + more, stride=stride, cell=cell, block=block, orientations=orientations
    )
    levels = generator.choice([2, 4, 256])  # with few levels, many angles fall on a bin's edge
    images = generator.integers(levels, size=(2, 24, 24)) * (255 // (levels - 1))
    assert_equals_scikit_image(images.astype(np.uint8), shape)


def test_patches_are_shared_by_inverse_squared_distance_and_keep_their_place(clothes, defaults):
    shape = defaults.hog_bow.configurations[0]
    words = np.random.default_rng(0).random((5, 32), np.float32)
    weights = 1 / cdist(describe(clothes[:1], shape).reshape(36, 32), words, "sqeuclidean")
    shares = weights / weights.sum(axis=1, keepdims=True) / 36
    expected = shares.reshape(3, 2, 3, 2, 5).sum(axis=(1, 3)).reshape(9, 5)
    np.testing.assert_allclose(
        Dictionary(shape, words).histograms(clothes[:1], 3)[0], expected, 1e-4
    )


@pytest.mark.parametrize("distance", ["chi_squared", "intersection"])
def test_the_shortlist_finds_what_a_search_of_all_pairs_finds(clothes, defaults, distance):
    for dictionary in dictionaries_of(
        train_hog_bow(clothes[:500], defaults.hog_bow, 0), defaults.hog_bow
    ):
        queries, items = np.split(dictionary.histograms(clothes, 1)[:, 0], [200])
        chi_squared = distance == "chi_squared"
        apart = (
            -additive_chi2_kernel(queries, items)
            if chi_squared
            else cdist(queries, items, "cityblock")
        )
        expected = apart.argsort(axis=1)[:, :6]
        assert (nearest_histograms(queries, items, 6, distance) == expected).mean() > 0.99


def test_the_majority_wins_and_a_tie_goes_to_the_best_on_validation():
    predictions = np.array([[1, 0], [2, 1], [1, 2]])
    assert majority(predictions, np.array([0.5, 0.9, 0.7]), 3).tolist() == [1, 1]
    assert majority(predictions, np.array([0.5, 0.6, 0.7]), 3).tolist() == [1, 2]


def test_photos_are_classified_by_their_stripes(defaults):
    codes, params = np.arange(90) % 3, defaults.hog_bow
    images = np.stack([stripes(code, seed, 56).convert("L") for seed, code in enumerate(codes)])
    dictionaries = dictionaries_of(train_hog_bow(images, params, 0), params)
    assert dictionaries[0].shape.patch == 16
    assert vote(dictionaries, images, labels_for(codes), params).headline["test_accuracy"] == 1
