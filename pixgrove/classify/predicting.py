"""Apply a fitted classifier. Each kind loads only what it needs, so that `predict` starts fast."""

import numpy as np

from pixgrove.classify.knn import neighbour_votes
from pixgrove.classify.svm import svm_margins
from pixgrove.models import Model
from pixgrove.parallel import spans

BLOCK = 16_384


def class_scores(model: Model, vectors: np.ndarray) -> np.ndarray:
    """(images, the model's classes): larger for a likelier class."""
    arrays, classes = model.arrays, len(model.arrays["classes"])
    values = (vectors - arrays["mean"]) / arrays["spread"]
    match model.facts["kind"]:
        case "svm":
            return svm_margins(arrays, values)
        case "forest":
            from pixgrove.classify.forest import forest_votes

            return forest_votes(arrays, values, classes)
        case "knn":
            from pixgrove.structure.neighbours import nearest, unit

            found = nearest(unit(values), arrays["items"], int(arrays["k"]))
            return neighbour_votes(arrays["codes"][found], classes)
    for layer in range(sum(name.startswith("bias") for name in arrays)):
        values = np.maximum(values, 0) if layer else values
        values = values @ arrays[f"weights{layer}"] + arrays[f"bias{layer}"]
    return values


def predict(model: Model, vectors: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
    """Of all the vectors, or of those `rows`."""
    rows = np.arange(len(vectors)) if rows is None else rows
    parts = (class_scores(model, vectors[rows[span]]) for span in spans(len(rows), BLOCK))
    return model.arrays["classes"][np.concatenate([scores.argmax(axis=1) for scores in parts])]


def probabilities(scores: np.ndarray, temperature: float) -> np.ndarray:
    odds = np.exp((scores - scores.max(axis=1, keepdims=True)) / np.float64(temperature))
    return odds / odds.sum(axis=1, keepdims=True)


def fit_temperature(model: Model, vectors: np.ndarray, codes: np.ndarray) -> float:
    """The temperature at which the top probability best foretells a right answer on held-out data.

    As in Platt scaling the targets stop short of 0 and 1, so a small sample claims no certainty.
    """
    scores = class_scores(model, vectors)
    right = model.arrays["classes"][scores.argmax(axis=1)] == codes
    targets = np.where(right, (right.sum() + 1) / (right.sum() + 2), 1 / ((~right).sum() + 2))

    behind = scores - scores.max(axis=1, keepdims=True)

    def loss(temperature: float) -> float:
        odds = np.exp(np.maximum(behind / np.float32(temperature), -40))
        top = (1 / odds.sum(axis=1, dtype=np.float64)).clip(1e-9, 1 - 1e-9)
        return -float(np.mean(targets * np.log(top) + (1 - targets) * np.log1p(-top)))

    return float(min(np.geomspace(0.01, 30, 48), key=loss))
