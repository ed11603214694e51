"""A comparison of classifiers as headline figures and as tables."""

from typing import Any

import numpy as np
import pandas as pd

from pixgrove.classify.comparison import Comparison
from pixgrove.classify.params import CompareParams
from pixgrove.classify.resampling import Resampled
from pixgrove.classify.scores import baselines, by_class, confusion, interval, summary
from pixgrove.labels import Labels

EXTREMES = 5


def headline(
    comparison: Comparison, resampled: Resampled, labels: Labels, params: CompareParams
) -> dict[str, Any]:
    truth, train = labels.codes[labels.rows("test")], labels.rows("train")
    scores = summary(truth, comparison.predicted, labels.classes)
    low, high = interval(scores["accuracy"], len(truth))
    used = comparison.scores["train_images"]
    return {
        "best": {
            "name": comparison.best,
            "val_accuracy": comparison.model.facts["val_accuracy"],
            "test_accuracy": scores["accuracy"],
            "test_accuracy_low": low,
            "test_accuracy_high": high,
            "balanced_accuracy": scores["balanced_accuracy"],
        },
        "baseline": baselines(labels.codes[train], truth),
        **comparison.scores[["test_accuracy", "macro_f1"]].to_dict("index"),
        "caps": {
            "resample_images": resampled.images,
            "train_score_images": min(len(train), params.train_score_max_images),
            **{f"{name}_images": count for name, count in used[used < len(train)].items()},
        },
    }


def result_tables(
    comparison: Comparison, resampled: Resampled, labels: Labels, paths: pd.Series
) -> dict[str, pd.DataFrame]:
    test, names = labels.rows("test"), np.array(labels.classes, object)
    classes = by_class(labels.codes[test], comparison.predicted, labels.classes)
    ranked = classes[classes["images"] > 0].sort_values("accuracy", ascending=False, kind="stable")
    count = min(EXTREMES, max(1, len(ranked) // 2))
    extremes = [ranked.head(count).assign(end="best"), ranked[::-1].head(count).assign(end="worst")]
    folds = resampled.runs[resampled.runs["seed"] == 0].groupby("classifier", sort=False)
    spread = {
        f"{score}_{statistic}": (score, statistic)
        for score in ("accuracy", "macro_f1", "weighted_f1")
        for statistic in ("mean", "std")
    }
    predictions = {"actual": names[labels.codes[test]], "predicted": names[comparison.predicted]}
    return {
        "scores": comparison.scores.reset_index(),
        "by_class": classes,
        "best_and_worst": pd.concat(extremes),
        "cross_validation": folds.agg(folds=("fold", "size"), **spread).reset_index(),
        "resampled_runs": resampled.runs,
        "paired_tests": resampled.tests,
        "test_predictions": pd.DataFrame({"path": paths.to_numpy()[test], **predictions}),
    }


def top_confusion(comparison: Comparison, labels: Labels, count: int) -> pd.DataFrame:
    """The best classifier's test confusion among the largest classes."""
    shown = labels.largest(count)
    return confusion(labels.codes[labels.rows("test")], comparison.predicted, labels.classes, shown)
