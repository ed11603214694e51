"""Figures of the class tree. Classes come in leaf order, as `tree_tables` numbers them."""

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from pixgrove.report.heatmap import MOST_NAMED, heatmap
from pixgrove.report.style import COLOURS, GREY, canvas, shown

ROWS_PER_COLUMN, MOST_LEAVES = 90, 1080


def dendrogram(linkage: pd.DataFrame, levels: pd.DataFrame, name: str) -> Figure:
    """A long tree continues from the foot of one column to the head of the next."""
    count = len(levels)
    # Colour by the finest cut that still joins two classes a group, on average.
    cuts = [level for level in levels.columns[1:] if levels[level].max() <= min(20, count / 2)]
    cut = max(cuts, key=lambda level: levels[level].max(), default=None)
    colours = (
        [COLOURS[(group - 1) % len(COLOURS)] for group in levels[cut]] if cut else [GREY] * count
    )
    groups = list(levels[cut]) if cut else [0] * count
    places, heights, branches = list(map(float, range(count))), [0.0] * count, []
    for left, right, height in zip(
        linkage["left"], linkage["right"], linkage["height"], strict=True
    ):
        corners = [(heights[left], left), (height, left), (height, right), (heights[right], right)]
        branches.append([(across, places[node]) for across, node in corners])
        places.append((places[left] + places[right]) / 2)
        heights.append(height)
        joined = groups[left] == groups[right]
        groups.append(groups[left] if joined else 0)
        colours.append(colours[left] if joined else GREY)

    named = count <= MOST_LEAVES
    columns = -(-count // ROWS_PER_COLUMN) if named else 1
    rows = -(-count // columns)
    size = max(7.5, 5 * columns), 1.4 + min(rows, ROWS_PER_COLUMN) * (0.15 if count > 30 else 0.25)
    figure, panels = canvas(f"Ward tree of the classes: {name}", *size, columns)
    for column, axes in enumerate(panels):
        first, stop = column * rows, min(count, (column + 1) * rows)
        axes.add_collection(LineCollection(branches, colors=colours[count:], linewidths=1.4))
        if named:
            axes.set_yticks(np.arange(first, stop), shown(levels["class"][first:stop]), fontsize=8)
        axes.set(xlim=(1.03 * heights[-1] or 1, 0), ylim=(first + rows - 0.5, first - 0.5))
        axes.set_xlabel("Ward distance")
        axes.tick_params(axis="y", labelleft=False, labelright=named, length=0)
        axes.spines["left"].set_visible(False)
    panels[0].set_title(f"Colours: the cut at {cut}" if cut else "")
    return figure


def class_distances(distances: pd.DataFrame, name: str) -> Figure:
    side = max(6.5, 3 + 0.095 * len(distances)) if len(distances) <= MOST_NAMED else 10
    figure, (axes,) = canvas(f"Distances between classes: {name}", side + 1, side)
    table = distances.set_index("class")
    image = heatmap(axes, table.set_axis(table.index, axis=1), table.to_numpy().max())
    image.set_cmap("Blues_r")
    figure.colorbar(image, label="distance between centroids", shrink=min(0.8, 6 / side))
    return figure
