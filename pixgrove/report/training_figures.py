"""Figures of what the trained feature sets learnt, and how."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from skimage.util import montage

from pixgrove.report.style import GREY, canvas


def cnn_curves(history: pd.DataFrame) -> Figure:
    figure, panels = canvas("Training the CNN", 9, 3.4, panels=2)
    best = history["epoch"][history["val_loss"].idxmin()]
    for axes, score in zip(panels, ("loss", "accuracy"), strict=True):
        axes.plot("epoch", f"train_{score}", ".-", data=history, label="train, augmented")
        axes.plot("epoch", f"val_{score}", ".-", data=history, label="validation")
        axes.axvline(best, color=GREY, linestyle=":", label="weights kept")
        axes.set(xlabel="epoch", title=score.title())
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    panels[1].yaxis.set_major_formatter(PercentFormatter(1))
    panels[1].legend()
    return figure


def deepcluster_curves(history: pd.DataFrame) -> Figure:
    figure, panels = canvas("Training DeepCluster", 10, 3.2, panels=3)
    titles = {
        "loss": "Loss",
        "nmi_with_previous": "NMI with the epoch before",
        "clusters": "Clusters",
    }
    for axes, (column, title) in zip(panels, titles.items(), strict=True):
        axes.plot("epoch", column, ".-", data=history)
        axes.set(xlabel="epoch", title=title)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure


def visual_words(dictionaries: list[np.ndarray]) -> Figure:
    """Each dictionary is (words, side, side): the patch that is nearest to each word."""
    count = len(dictionaries)
    figure, panels = canvas(
        "HOG words, each shown by its nearest patch", 1 + 3.7 * count, 4.5, count
    )
    for axes, patches in zip(panels, dictionaries, strict=True):
        sheet = montage(patches, fill=255, padding_width=1)
        axes.imshow(sheet, cmap="gray", vmin=0, vmax=255, interpolation="nearest")
        axes.set_title(f"{len(patches)} words of {patches.shape[1]} px")
        axes.set_axis_off()
    return figure
