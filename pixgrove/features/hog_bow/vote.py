"""Classify by nearest histograms under each configuration, and let the configurations vote."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pixgrove.classify.knn import neighbour_votes
from pixgrove.classify.scores import baselines, by_class, summary
from pixgrove.features.hog_bow.params import HogBowParams
from pixgrove.features.hog_bow.words import Dictionary
from pixgrove.labels import Labels
from pixgrove.parallel import parallel_map, spans
from pixgrove.progress import progress
from pixgrove.structure.neighbours import nearest

# Candidates per wanted neighbour. Chi-squared lies between one and two times the squared
# Hellinger distance, and ranks almost as it does; intersection strays further.
SHORTLIST = {"chi_squared": 5, "intersection": 25}


@dataclass(frozen=True)
class Vote:
    scores: pd.DataFrame  # a row per configuration, then one for the vote
    by_class: pd.DataFrame
    headline: dict[str, float]


def nearest_histograms(queries: np.ndarray, items: np.ndarray, k: int, distance: str) -> np.ndarray:
    """Shortlist by Hellinger distance, which is a matrix product, then rank by `distance`."""
    candidates = nearest(np.sqrt(queries), np.sqrt(items), k * SHORTLIST[distance])

    def rank(span: slice) -> np.ndarray:
        mine, theirs = queries[span, None], items[candidates[span]]
        if distance == "intersection":
            apart = -np.minimum(mine, theirs).sum(axis=2)
        else:
            apart = (np.square(mine - theirs) / (mine + theirs + 1e-12)).sum(axis=2)
        return np.take_along_axis(candidates[span], apart.argsort(axis=1, kind="stable")[:, :k], 1)

    return np.concatenate(list(parallel_map(rank, spans(len(queries), 64))))


def majority(predictions: np.ndarray, accuracies: np.ndarray, classes: int) -> np.ndarray:
    """The commonest class of (configurations, images); the more accurate one settles a tie."""
    best_first = np.argsort(-accuracies, kind="stable")
    return neighbour_votes(predictions[best_first].T, classes).argmax(axis=1)


def vote(
    dictionaries: list[Dictionary], images: np.ndarray, labels: Labels, params: HogBowParams
) -> Vote:
    """Validation images look among train; test images among train and validation."""
    codes, classes = labels.codes, labels.classes
    val, test = labels.rows("val"), labels.rows("test")

    def classify(dictionary: Dictionary) -> list[np.ndarray]:
        chunks = parallel_map(
            lambda s: dictionary.histograms(images[s], 1), spans(len(images), 128)
        )
        histograms = np.concatenate(list(chunks))[:, 0]
        predicted = []
        for asked, known in (val, labels.rows("train")), (test, labels.rows("train", "val")):
            found = nearest_histograms(
                histograms[asked], histograms[known], params.neighbours, params.distance
            )
            predicted.append(neighbour_votes(codes[known][found], len(classes)).argmax(axis=1))
        return predicted

    on_val, on_test = map(
        list, zip(*map(classify, progress("Neighbours", dictionaries)), strict=True)
    )
    accuracies = np.mean(np.array(on_val) == codes[val], axis=1)
    for predictions in on_val, on_test:
        predictions.append(majority(np.array(predictions), accuracies, len(classes)))
    names = [f"patch {shape.patch}" for shape in params.configurations] + ["vote"]
    rows = [
        {"configuration": name, "val_accuracy": np.mean(first == codes[val])}
        | summary(codes[test], second, classes)
        for name, first, second in zip(names, on_val, on_test, strict=True)
    ]
    table = by_class(codes[test], on_test[-1], classes)
    headline = {
        "test_accuracy": rows[-1]["accuracy"],
        "val_accuracy": rows[-1]["val_accuracy"],
        "macro_precision": rows[-1]["macro_precision"],
        "macro_recall": rows[-1]["balanced_accuracy"],
        **baselines(codes[labels.rows("train")], codes[test]),
    }
    return Vote(pd.DataFrame(rows), table.assign(recall=table["accuracy"]), headline)
