"""Figures of one feature set's structure: PCA and K-Means."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pixgrove.labels import Labels, capped
from pixgrove.report.heatmap import heatmap
from pixgrove.report.style import COLOURS, canvas, shown

MOST_POINTS = 5000


def explained_variance(curve: pd.DataFrame, name: str) -> Figure:
    figure, (axes,) = canvas(f"Explained variance: {name}", 6.5, 3.8)
    axes.plot("components", "explained_variance", data=curve)
    for _, (count, share) in curve[curve["components"].isin([2, 10, 50, 100])].iterrows():
        axes.plot(count, share, "o", color=COLOURS[0])
        axes.annotate(
            f"{share:.1%}",
            (count, share),
            (7, -12 if share > 0.1 else -2),
            textcoords="offset points",
        )
    axes.set(xlabel="principal components", ylim=(0, 1.03))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def pca_plane(scores: np.ndarray, labels: Labels, name: str) -> Figure:
    """The first two components, with the largest classes in colour."""
    rows = capped(np.arange(len(scores)), MOST_POINTS, 0, labels.codes)
    x, y = np.pad(scores[rows, :2], ((0, 0), (0, 1))).T[:2]
    codes = labels.codes[rows]
    largest = labels.largest(len(COLOURS))
    groups = [(codes == code, labels.classes[code]) for code in largest]
    figure, (axes,) = canvas(f"Principal components: {name}", 8, 5.6)
    area = float(np.clip(20_000 / len(rows), 7, 40))
    marks = [
        axes.scatter(x[members], y[members], area, marker="os^"[place % 3], linewidths=0, zorder=2)
        for place, (members, _) in enumerate(groups)
    ]
    names = [label for _, label in groups]
    if (rest := ~np.isin(codes, largest)).any():
        marks.append(axes.scatter(x[rest], y[rest], area, color="#c4c4c4", linewidths=0))
        names.append("others")
    if groups:
        figure.legend(marks, shown(names), loc="outside right center", markerscale=1.8)
    sampled = f"{len(rows):,} of {len(scores):,} images" if len(rows) < len(scores) else ""
    axes.set(xlabel="component 1", ylabel="component 2", title=sampled)
    return figure


def kmeans_heatmaps(grid: pd.DataFrame, name: str) -> Figure:
    targets, sizes = grid["target"].unique(), grid["k"].nunique()
    width = max(10, 2 + 1.35 * len(targets))
    figure, panels = canvas(f"K-Means against the classes: {name}", width, 2.2 + 0.36 * sizes, 3)
    for axes, score, title in zip(
        panels, ("purity", "ari", "nmi"), ("Purity", "ARI", "NMI"), strict=True
    ):
        heatmap(axes, grid.pivot(index="k", columns="target", values=score)[targets], 1, "z.2f")
        chance = grid[f"random_{score}"]
        axes.set_title(f"{title} (at random {chance.min():z.2f} to {chance.max():z.2f})")
    panels[0].set_ylabel("k")
    return figure


def kmeans_variance(curve: pd.DataFrame, name: str) -> Figure:
    figure, (axes,) = canvas(f"Within-cluster variance: {name}", 6.5, 3.8)
    axes.plot("k", "within_cluster_variance", ".-", data=curve)
    axes.set(xlabel="k", ylabel="mean squared distance to the centre")
    axes.set_ylim(bottom=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure
