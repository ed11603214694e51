"""Scores of predicted classes against the true ones."""

import numpy as np
import pandas as pd

Z_95 = 1.959964


def by_class(truth: np.ndarray, predicted: np.ndarray, classes: list[str]) -> pd.DataFrame:
    """A row per class that occurs or is predicted. A class's accuracy is its recall."""
    images, claimed, right = (
        np.bincount(codes, minlength=len(classes))
        for codes in (truth, predicted, truth[truth == predicted])
    )
    table = pd.DataFrame(
        {
            "class": classes,
            "images": images,
            "accuracy": right / np.maximum(images, 1),
            "precision": right / np.maximum(claimed, 1),
            "f1": 2 * right / np.maximum(images + claimed, 1),
        }
    )
    return table[images + claimed > 0]


def summary(truth: np.ndarray, predicted: np.ndarray, classes: list[str]) -> dict[str, float]:
    table = by_class(truth, predicted, classes)
    present = table[table["images"] > 0]
    return {
        "accuracy": float(np.mean(truth == predicted)),
        "balanced_accuracy": float(present["accuracy"].mean()),
        "macro_precision": float(table["precision"].mean()),
        "macro_f1": float(table["f1"].mean()),
        "weighted_f1": float(np.average(table["f1"], weights=table["images"])),
    }


def baselines(train_codes: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    """The accuracy of guessing at random, and of always naming the largest training class."""
    counts = np.bincount(train_codes)
    return {
        "chance": 1 / np.count_nonzero(counts),
        "largest_class": float(np.mean(truth == counts.argmax())),
    }


def interval(accuracy: float, count: int) -> tuple[float, float]:
    """Wilson's 95% interval."""
    centre = accuracy * count + Z_95**2 / 2
    reach = Z_95 * (count * accuracy * (1 - accuracy) + Z_95**2 / 4) ** 0.5
    return max(0, (centre - reach) / (count + Z_95**2)), min(
        1, (centre + reach) / (count + Z_95**2)
    )


def confusion(
    truth: np.ndarray, predicted: np.ndarray, classes: list[str], shown: np.ndarray
) -> pd.DataFrame:
    """A row per pair of the `shown` classes; `share` is of all images of the actual class."""
    rows = []
    for actual in shown:
        counts = np.bincount(predicted[truth == actual], minlength=len(classes))
        total = max(1, int(counts.sum()))
        rows += [(classes[actual], classes[c], counts[c], counts[c] / total) for c in shown]
    return pd.DataFrame(rows, columns=["actual", "predicted", "images", "share"])
