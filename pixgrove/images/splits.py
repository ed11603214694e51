"""Stratified train, validation and test splits that hardly move when images are added."""

import numpy as np
import pandas as pd

from pixgrove.cache import digest

HELD_OUT = 0.15


def assign_splits(images: pd.DataFrame, seed: int) -> pd.Series:
    """Complete the `split` column, which is null where the source gave none.

    Images with the same `stored` pixels go together. Each class is put in an order that depends
    only on the seed and on content; test comes off one end and validation off the other, so a new
    image moves at most one other across each cut. Given splits are kept, except that a missing
    validation or test split comes out of train.
    """
    given, has_label = images["split"], images["label"].notna()
    # Only these can be scored, so only these are worth holding out.
    scorable = has_label if has_label.any() else ~has_label
    missing = {"val", "test"} - set(given[scorable].dropna())
    splits = given.fillna(given.groupby(images["stored"]).transform("first")).astype(object)

    movable = scorable.groupby(images["stored"]).transform("any")
    movable &= ~given.isin(["val", "test"]).groupby(images["stored"]).transform("any")
    splits[movable] = _cut(images[movable], missing, seed)
    return splits.fillna("train").astype("str")


def _cut(images: pd.DataFrame, wanted: set[str], seed: int) -> np.ndarray:
    ordered = images.sort_values(["hash", "label"])
    units = ordered.groupby("stored", sort=False)[["hash", "label"]].first()
    units["order"] = [digest(f"{seed} {content}".encode()) for content in units["hash"]]
    units = units.sort_values("order")
    classes = units.groupby("label", dropna=False)["order"]
    place, size = classes.cumcount().to_numpy(), classes.transform("size").to_numpy()
    held = np.maximum(1, np.floor(HELD_OUT * size + 0.5))
    splits = np.full(len(units), "train", dtype=object)
    if "test" in wanted:
        splits[(place < held) & (size > 1)] = "test"
    if "val" in wanted:
        splits[(place >= size - held) & (size > len(wanted))] = "val"
    return splits[units.index.get_indexer(images["stored"])]
