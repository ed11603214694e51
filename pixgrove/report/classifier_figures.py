"""Figures of one feature set's classifiers."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from pixgrove.report.heatmap import heatmap
from pixgrove.report.style import COLOURS, GREY, canvas, shown

CLASSES_AT_EACH_END = 20


def classifier_scores(scores: pd.DataFrame, name: str) -> Figure:
    figure, (axes,) = canvas(f"Classifiers: {name}", 7.5, 1.6 + 0.34 * len(scores))
    places = np.arange(len(scores))
    axes.hlines(places, scores["test_accuracy"], scores["train_accuracy"], GREY, linewidth=0.8)
    for split, marker in ("test", "o"), ("val", "x"), ("train", "s"):
        axes.plot(scores[f"{split}_accuracy"], places, marker, label=split)
    names = zip(shown(scores["classifier"]), scores["test_accuracy"], strict=True)
    axes.set_yticks(places, [f"{classifier}  {test:.1%}" for classifier, test in names])
    axes.set(xlabel="accuracy", ylim=(len(scores) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside right center")
    return figure


def class_accuracy(by_class: pd.DataFrame, name: str) -> Figure:
    ranked = by_class[by_class["images"] > 0].sort_values(["accuracy", "images"], ascending=False)
    figure_rows = ranked
    if len(ranked) > 2 * CLASSES_AT_EACH_END:
        figure_rows = pd.concat(
            [ranked.head(CLASSES_AT_EACH_END), ranked.tail(CLASSES_AT_EACH_END)]
        )
    count = len(figure_rows)
    figure, (axes,) = canvas(f"Test accuracy by class: {name}", 7.5, 1.4 + 0.21 * count)
    bars = axes.barh(range(count), figure_rows["accuracy"])
    right = (figure_rows["accuracy"] * figure_rows["images"]).round().astype(int)
    axes.bar_label(
        bars, right.astype(str) + "/" + figure_rows["images"].astype(str), padding=3, size=8
    )
    axes.set_yticks(range(count), shown(figure_rows["class"]))
    axes.set(xlim=(0, 1.12), ylim=(count - 0.4, -0.6))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    if count < len(ranked):
        axes.set_title(f"The best and the worst {CLASSES_AT_EACH_END} of {len(ranked)}")
        axes.axhline(CLASSES_AT_EACH_END - 0.5, color=GREY, linestyle=":")
    return figure


def confusion_matrix(confusion: pd.DataFrame, name: str) -> Figure:
    order = confusion["actual"].unique()
    table = confusion.pivot(index="actual", columns="predicted", values="share").loc[order, order]
    side = 4.5 + 0.2 * min(len(order), 60)
    figure, (axes,) = canvas(f"Confusion: {name}", side + 0.5, side)
    heatmap(axes, 100 * table, 100, ".0f")
    axes.set(xlabel="predicted", ylabel="actual", title="Percent of each class's test images")
    return figure


def macro_accuracy(levels: pd.DataFrame, name: str) -> Figure:
    levels = levels.sort_values("groups", kind="stable")
    figure, (axes,) = canvas(f"Accuracy on macro-categories: {name}", 7.5, 1.5 + 0.34 * len(levels))
    places = np.arange(len(levels))
    bars = axes.barh(places, levels["test_accuracy"], color=COLOURS[5], label="test accuracy")
    axes.bar_label(bars, fmt="{:.1%}", padding=3)
    axes.plot(levels["largest_class"], places, "k|", markersize=14, label="largest group")
    axes.plot(levels["chance"], places, "k.", label="chance")
    axes.set_yticks(places, levels["level"])
    axes.set(xlim=(0, 1.12), ylim=(len(levels) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside right center")
    return figure
