"""Figures of the collection itself: its classes, its sizes, and what its images look like."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from skimage.util import montage

from pixgrove.images.store import ImageStore
from pixgrove.labels import Labels, capped
from pixgrove.report.style import GREY, canvas, shown

NAMED_CLASSES = 60
SHEET_COLUMNS, SHEET_ROWS, SHEET_SIDE = 10, 6, 96


def class_counts(manifest: pd.DataFrame) -> Figure:
    counts = (
        manifest["label"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
    )
    ratio = counts.iloc[0] / counts.iloc[-1]
    title = f"Images per class: the largest has {ratio:.1f} times the smallest"
    if len(counts) <= NAMED_CLASSES:
        figure, (axes,) = canvas(title, 7, 1.2 + 0.22 * len(counts))
        axes.bar_label(axes.barh(range(len(counts)), counts), padding=3)
        axes.set_yticks(range(len(counts)), shown(counts.index))
        axes.set(xlabel="images", ylim=(len(counts) - 0.4, -0.6))
        return figure
    figure, (axes,) = canvas(title, 8, 4)
    axes.stairs(counts, fill=True)
    axes.set(xlabel=f"{len(counts):,} classes, largest first", ylabel="images")
    for left, heading, part in (0.3, "Largest", counts.head(8)), (0.65, "Smallest", counts.tail(8)):
        lines = [f"{name}: {n:,}" for name, n in zip(shown(part.index), part, strict=True)]
        axes.text(left, 1, "\n".join([heading, *lines]), va="top", size=8, transform=axes.transAxes)
    return figure


def image_sizes(manifest: pd.DataFrame) -> Figure:
    sizes = manifest.groupby(["width", "height"]).size().reset_index(name="images")
    width, height = manifest["width"].median(), manifest["height"].median()
    figure, (axes,) = canvas(f"Image sizes: the median is {width:.0f} x {height:.0f}", 5.5, 4.5)
    areas = 8 + 300 * sizes["images"] / sizes["images"].max()
    axes.scatter(sizes["width"], sizes["height"], areas, alpha=0.5, linewidths=0)
    edge = 1.1 * max(sizes["width"].max(), sizes["height"].max())
    axes.axline((0, 0), slope=1, color=GREY, linewidth=0.6)
    axes.set(xlabel="width (px)", ylabel="height (px)", xlim=(0, edge), ylim=(0, edge))
    axes.set_title("A dot's area shows how many images have that size")
    return figure


def sample_sheet(store: ImageStore, labels: Labels, seed: int) -> Figure:
    rows = capped(np.arange(len(labels.codes)), SHEET_COLUMNS * SHEET_ROWS, seed, labels.codes)
    rows = rows[np.argsort(labels.codes[rows], kind="stable")]
    lines, caption = -(-len(rows) // SHEET_COLUMNS), 22
    images = store.read(rows, SHEET_SIDE, 3)
    tiles = np.pad(images, ((0, 0), (0, caption), (4, 4), (0, 0)), constant_values=255)
    sheet = montage(tiles, fill=(255,) * 3, grid_shape=(lines, SHEET_COLUMNS), channel_axis=-1)
    figure, (axes,) = canvas("A sample of the images", 11, 0.5 + 1.23 * lines)
    axes.imshow(sheet)
    axes.set_axis_off()
    names = shown([*labels.classes, ""])
    for place, row in enumerate(rows):
        line, column = divmod(place, SHEET_COLUMNS)
        spot = (column + 0.5) * tiles.shape[2], line * tiles.shape[1] + SHEET_SIDE + 3
        axes.text(*spot, names[labels.codes[row]][:19], ha="center", va="top", size=7)
    return figure
