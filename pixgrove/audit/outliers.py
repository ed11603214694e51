"""Images that are unlike all the others."""

import numpy as np
import pandas as pd

from pixgrove.audit.duplicates import Copies

NEIGHBOURS = 5
FENCE = 2  # interquartile ranges above the third quartile
LISTED_SHARE = 0.02


def find_outliers(manifest: pd.DataFrame, copies: Copies) -> pd.DataFrame:
    """The most isolated images by `score`, the mean cosine distance to their nearest others.

    Its own copies are no company for an image. `far` marks those beyond Tukey's fence.
    """
    found, cosines = copies.neighbours
    sets = copies.originals(len(manifest))[copies.distinct]
    others = sets[found] != sets[:, None]
    counted = others & (others.cumsum(axis=1) <= NEIGHBOURS)
    scores = ((1 - cosines) * counted).sum(axis=1) / np.maximum(counted.sum(axis=1), 1)
    low, high = np.quantile(scores, [0.25, 0.75])
    far = scores > high + FENCE * (high - low) + 1e-4
    listed = max(far.sum(), int(np.ceil(LISTED_SHARE * len(scores))))
    paths = manifest["path"].to_numpy()[copies.distinct]
    table = pd.DataFrame({"path": paths, "score": scores, "far": far})
    return table.sort_values("score", ascending=False, kind="stable").head(listed)
