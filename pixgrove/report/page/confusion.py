"""A confusion matrix that knows the images behind each cell."""

import numpy as np
import pandas as pd

from pixgrove.report.page.blocks import Cell, Confusion

MOST_CLASSES, MOST_LISTED, CELL_IMAGES = 20, 8, 12


def confusion_of(predictions: pd.DataFrame, rows: np.ndarray, classes: list[str]) -> Confusion:
    """Of many classes it shows those that are confused most, with each pair side by side."""
    sizes = predictions["actual"].value_counts()
    pairs = pd.Series(rows).groupby([predictions["actual"], predictions["predicted"]])
    cells = [
        Cell(a, p, len(found), len(found) / sizes[a], found.head(CELL_IMAGES).tolist())
        for (a, p), found in pairs
    ]
    cells.sort(key=lambda cell: (cell.actual == cell.predicted, -cell.images, -cell.share))
    involved = dict.fromkeys(name for cell in cells for name in (cell.actual, cell.predicted))
    few = len(involved) <= MOST_CLASSES
    shown = [name for name in classes if name in involved] if few else [*involved][:MOST_CLASSES]
    return Confusion(
        shown,
        {(c.actual, c.predicted): c for c in cells if c.actual in shown and c.predicted in shown},
        [cell for cell in cells[:MOST_LISTED] if cell.actual != cell.predicted],
        partial=not few,
    )
