"""Fit every classifier on train, choose on validation, and score on test."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pixgrove.classify.fitting import fit_classifier, rows_used
from pixgrove.classify.params import ClassifierParams, CompareParams
from pixgrove.classify.predicting import fit_temperature, predict
from pixgrove.classify.scores import baselines, summary
from pixgrove.labels import Labels, capped
from pixgrove.models import Model
from pixgrove.parallel import parallel_map
from pixgrove.progress import progress

CALIBRATION_IMAGES = 10_000


@dataclass(frozen=True)
class Comparison:
    scores: pd.DataFrame  # indexed by classifier, each fitted on train alone
    best: str
    model: Model  # the best, fitted again on train and validation
    predicted: np.ndarray  # its classes for the labelled test images


def compare(vectors: np.ndarray, labels: Labels, params: CompareParams, seed: int) -> Comparison:
    codes = labels.codes
    train, val, test = (labels.rows(split) for split in ("train", "val", "test"))

    def trial(classifier: ClassifierParams) -> tuple[Model, dict[str, float]]:
        model = fit_classifier(classifier, vectors, codes, train, seed)
        used = rows_used(classifier, train, codes, seed)
        seen = capped(used, params.train_score_max_images, seed)
        on_train, on_val = (np.mean(predict(model, vectors, r) == codes[r]) for r in (seen, val))
        on_test = summary(codes[test], predict(model, vectors, test), labels.classes)
        return model, {
            "train_images": len(used),
            "train_accuracy": on_train,
            "val_accuracy": on_val,
            "test_accuracy": on_test["accuracy"],
            "gap": on_train - on_test["accuracy"],
            **{score: on_test[score] for score in ("balanced_accuracy", "macro_f1", "weighted_f1")},
        }

    rows, models, trials = {}, {}, parallel_map(trial, params.classifiers.values())
    for name, result in zip(progress("Classifiers", params.classifiers), trials, strict=True):
        models[name], rows[name] = result
    scores = pd.DataFrame.from_dict(rows, orient="index").rename_axis("classifier")

    best = str(scores["val_accuracy"].idxmax())
    final = fit_classifier(params.classifiers[best], vectors, codes, np.union1d(train, val), seed)
    calibrating = capped(val, CALIBRATION_IMAGES, seed)
    facts = {
        "name": best,
        "class_names": labels.classes,
        "val_accuracy": float(rows[best]["val_accuracy"]),
        "temperature": fit_temperature(models[best], vectors[calibrating], codes[calibrating]),
    }
    model = Model(final.facts | facts, final.arrays)
    return Comparison(scores, best, model, predict(model, vectors, test))


def macro_accuracy(
    vectors: np.ndarray,
    labels: Labels,
    levels: dict[str, np.ndarray],
    classifier: ClassifierParams,
    seed: int,
) -> pd.DataFrame:
    """Test accuracy of `classifier`, trained to name each level's macro-categories."""
    train, test = labels.rows("train", "val"), labels.rows("test")

    def scored(level: str) -> list[object]:
        codes = levels[level]
        predicted = predict(fit_classifier(classifier, vectors, codes, train, seed), vectors, test)
        accuracy = np.mean(predicted == codes[test])
        return [level, codes.max() + 1, accuracy, *baselines(codes[train], codes[test]).values()]

    rows = list(progress("Macro-categories", parallel_map(scored, levels), len(levels)))
    return pd.DataFrame(
        rows, columns=["level", "groups", "test_accuracy", "chance", "largest_class"]
    )
