"""Figures of the studies."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter, PercentFormatter

from pixgrove.report.heatmap import heatmap
from pixgrove.report.style import canvas, shown


def _percent_panels(title: str, tables: dict[str, pd.DataFrame], x: str, y: str) -> Figure:
    rows, columns = np.max([table.shape for table in tables.values()], axis=0)
    width = max(7, len(tables) * (1.3 + 0.5 * columns))
    figure, panels = canvas(title, width, 1.9 + 0.4 * rows, len(tables))
    for axes, (name, table) in zip(panels, tables.items(), strict=True):
        heatmap(axes, 100 * table, 100, ".1f")
        axes.set(title=name, xlabel=x)
    panels[0].set_ylabel(y)
    return figure


def _pivots(
    table: pd.DataFrame, by: str, name: str, y: str, x: str, value: str
) -> dict[str, pd.DataFrame]:
    return {
        name.format(key): part.pivot_table(value, y, x, sort=False)
        for key, part in table.groupby(by, sort=False)
    }


def robustness_matrices(table: pd.DataFrame) -> Figure:
    """Of the rows of one amount of training."""
    tables = _pivots(table, "model", "{}", "trained_on", "tested_on", "test_accuracy")
    title = f"Test accuracy (%) after training on {table['train_images'].max():,} images"
    return _percent_panels(title, tables, "tested on", "trained on")


def mlp_sizes(grid: pd.DataFrame, name: str) -> Figure:
    """Of the rows of one depth."""
    sizes, depth = grid[grid["phase"] == "size"], grid["hidden_layers"].max()
    tables = _pivots(
        sizes, "width", "width {}" if depth else "", "batch_size", "rate", "val_accuracy"
    )
    title = f"Validation accuracy (%), {depth} hidden layers: {name}"
    return _percent_panels(title, tables, "rate", "batch size")


def mlp_functions(grid: pd.DataFrame, name: str) -> Figure:
    rows = grid[grid["phase"] == "function"]
    tables = _pivots(
        rows, "hidden_layers", "{} hidden layers", "activation", "loss", "val_accuracy"
    )
    return _percent_panels(
        f"Validation accuracy (%) at the best sizes: {name}", tables, "loss", "activation"
    )


def mlp_curves(curves: pd.DataFrame, name: str) -> Figure:
    figure, panels = canvas(f"The best perceptron of each depth: {name}", 9, 3.4, 2)
    for axes, column in zip(panels, ("train_loss", "val_accuracy"), strict=True):
        for depth, curve in curves.groupby("hidden_layers"):
            axes.plot("epoch", column, data=curve, label=f"{depth} hidden layers")
        axes.set(xlabel="epoch", title=column.replace("_", " ").capitalize())
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    panels[1].yaxis.set_major_formatter(PercentFormatter(1))
    panels[1].legend()
    return figure


def weight_pictures(pictures: np.ndarray, classes: list[str], depth: int) -> Figure:
    """`pictures` is (classes, side, side)."""
    title = f"Weights from each pixel to each class, {depth} hidden layers"
    figure, panels = canvas(title, max(6.5, 1.4 * len(classes)), 2.1, len(classes))
    for axes, picture, name in zip(panels, pictures, shown(classes), strict=True):
        reach = np.abs(picture).max()
        axes.imshow(picture, cmap="RdBu_r", vmin=-reach, vmax=reach)
        axes.set_title(name, fontsize=8)
        axes.set_axis_off()
    return figure


def tuning_trials(trials: pd.DataFrame, name: str) -> Figure:
    complete = trials[trials["state"] == "complete"]
    title = f"{len(complete)} complete trials of {len(trials)}: {name}"
    figure, panels = canvas(title, 11, 3.2, 4)
    for axes, column in zip(panels, ("trial", "batch_size", "rate", "epochs"), strict=True):
        axes.scatter(complete[column], complete["val_accuracy"])
        axes.set_xlabel(column.replace("_", " "))
        if column == "rate":
            low, high = np.log10(complete[column].agg(["min", "max"]))
            axes.set(xscale="log", xlim=(10 ** (np.floor(low) - 0.1), 10 ** (np.ceil(high) + 0.1)))
            axes.xaxis.set_major_formatter("{x:g}")  # the default is mathematics, which is off
            axes.xaxis.set_minor_formatter(NullFormatter())
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    panels[0].set_ylabel("validation accuracy")
    return figure
