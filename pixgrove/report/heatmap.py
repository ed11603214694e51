"""A table of numbers as coloured cells."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.image import AxesImage

from pixgrove.report.style import shown

MOST_NAMED, MOST_WRITTEN = 300, 30


def heatmap(axes: Axes, table: pd.DataFrame, top: float, cells: str | None = None) -> AxesImage:
    """`cells` is the format of the numbers, which are written in if there are few enough."""
    values = table.to_numpy(float)
    image = axes.imshow(
        values, cmap="Blues", vmin=0, vmax=top or 1, aspect="auto", interpolation="nearest"
    )
    size = 8 if max(values.shape) <= MOST_WRITTEN else 6
    rows, columns = (
        shown(map(str, names)) if len(names) <= MOST_NAMED else [] for names in table.axes
    )
    slant = (
        {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        if size == 8
        else {"rotation": 90}
    )
    axes.set_yticks(range(len(rows)), rows, fontsize=size)
    axes.set_xticks(range(len(columns)), columns, fontsize=size, **slant)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    if cells and max(values.shape) <= MOST_WRITTEN:
        for (row, column), value in np.ndenumerate(values):
            if value or values.size < 100:
                colour = "white" if value > 0.55 * top else "black"
                axes.text(
                    column,
                    row,
                    format(value, cells),
                    ha="center",
                    va="center",
                    color=colour,
                    size=7,
                    in_layout=False,
                )
    return image
