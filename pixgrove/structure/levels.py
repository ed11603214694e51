"""Macro-categories as targets."""

import numpy as np
import pandas as pd

from pixgrove.labels import Labels


def macro_codes(levels: pd.DataFrame, labels: Labels) -> dict[str, np.ndarray]:
    """For each level that splits the classes, each image's macro-category from 0, or else -1."""
    codes = {}
    for level in levels.columns[1:]:
        groups = levels.set_index("class")[level]
        if groups.nunique() > 1:
            by_class = groups.reindex(labels.classes, fill_value=0).to_numpy() - 1
            codes[level] = np.append(by_class, -1)[labels.codes]
    return codes
