"""Dictionaries, histograms and the vote, beside scikit-image and scikit-learn."""

from dataclasses import replace

import numpy as np

from benchmarks.inputs import fashion
from benchmarks.race import Track, race, race_table
from pixgrove.features.hog_bow.encoder import dictionaries_of
from pixgrove.features.hog_bow.params import Configuration, HogBowParams
from pixgrove.features.hog_bow.train import train_hog_bow
from pixgrove.features.hog_bow.vote import vote
from pixgrove.labels import Labels
from pixgrove.parallel import spans
from pixgrove.project.params import load_params

EVERY = 2  # the plain way takes too long on all the images


def inputs(track: Track) -> tuple[np.ndarray, Labels]:
    images, labels = fashion(track.data)
    part = slice(None, None, EVERY)
    return images[part], replace(labels, codes=labels.codes[part], splits=labels.splits[part])


def plain_descriptors(images: np.ndarray, shape: Configuration) -> np.ndarray:
    from skimage.feature import hog
    from skimage.util import view_as_windows

    sizes = shape.orientations, (shape.cell,) * 2, (shape.block,) * 2
    windows = (view_as_windows(image, shape.patch, shape.stride) for image in images)
    return np.array([[hog(p, *sizes) for row in w for p in row] for w in windows], np.float32)


def plain(track: Track) -> str:
    from scipy.stats import mode
    from sklearn.cluster import KMeans
    from sklearn.metrics.pairwise import additive_chi2_kernel
    from sklearn.utils.parallel import Parallel, delayed

    (images, labels), params = inputs(track), load_params("hog_bow", HogBowParams)
    codes, known, test = labels.codes, labels.rows("train", "val"), labels.rows("test")

    def classify(asked: np.ndarray, items: np.ndarray, their_codes: np.ndarray) -> np.ndarray:
        found = np.argpartition(-additive_chi2_kernel(asked, items), params.neighbours, axis=1)
        return mode(their_codes[found[:, : params.neighbours]], axis=1).mode

    votes = []
    with track.timed():
        for shape in params.configurations:
            parts = (delayed(plain_descriptors)(images[s], shape) for s in spans(len(images), 500))
            patches = np.concatenate(Parallel(-1)(parts))
            flat = patches.reshape(-1, patches.shape[2])
            words = KMeans(params.words, random_state=0).fit(flat[: params.dictionary_max_patches])
            shares = 1 / np.maximum(words.transform(flat) ** 2, 1e-4)
            shares /= shares.sum(axis=1, keepdims=True)
            histograms = shares.reshape(len(images), -1, params.words).mean(axis=1)
            for asked, items in (labels.rows("val"), labels.rows("train")), (test, known):
                blocks = (histograms[asked[span]] for span in spans(len(asked), 250))
                tasks = (delayed(classify)(b, histograms[items], codes[items]) for b in blocks)
                predicted = np.concatenate(Parallel(-1, prefer="threads")(tasks))
            votes.append(predicted)
    return f"test accuracy {np.mean(mode(votes).mode == codes[test]):.1%}"


def ours(track: Track) -> str:
    (images, labels), params = inputs(track), load_params("hog_bow", HogBowParams)
    with track.timed():
        model = train_hog_bow(images[labels.fitting_rows()], params, 0)
        result = vote(dictionaries_of(model, params), images, labels, params)
    return f"test accuracy {result.headline['test_accuracy']:.1%}"


def run(track: Track) -> str:
    contenders = {"scikit-image and scikit-learn": (plain,), "pixgrove": (ours,)}
    return race_table(race(track, "Half of Fashion-MNIST", contenders))
