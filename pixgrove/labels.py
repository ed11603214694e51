"""Classes and splits as arrays: what every supervised score starts from."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from natsort import natsorted

from pixgrove.errors import NotApplicable


@dataclass(frozen=True)
class Labels:
    classes: list[str]  # in natural order: "2" before "10"
    codes: np.ndarray  # each image's place in `classes`, or -1 without a label
    splits: np.ndarray

    @classmethod
    def of(cls, table: pd.DataFrame) -> Self:
        classes = natsorted(sorted(table["label"].dropna().unique()))
        codes = pd.Index(classes, dtype="str").get_indexer(table["label"])
        return cls(classes, codes, table["split"].to_numpy(dtype=str))

    def rows(self, *splits: str) -> np.ndarray:
        """The labelled images of these splits."""
        return np.flatnonzero((self.codes >= 0) & np.isin(self.splits, splits))

    def fitting_rows(self) -> np.ndarray:
        """The images that a method without labels may learn from: all but the test split."""
        rows = np.flatnonzero(self.splits != "test")
        if len(rows) < 2:
            raise NotApplicable("it needs at least two images outside the test split")
        return rows

    def largest(self, count: int) -> np.ndarray:
        """The codes of the `count` largest classes, in the classes' order."""
        sizes = np.bincount(self.codes[self.codes >= 0])
        return np.sort(np.argsort(-sizes, kind="stable")[:count])

    def thinned(self, cap: int, seed: int) -> Self:
        """With at most `cap` labels left in train, and as many in validation."""
        codes = np.where(self.splits == "test", self.codes, -1)
        for split in "train", "val":
            kept = capped(self.rows(split), cap, seed, self.codes)
            codes[kept] = self.codes[kept]
        return replace(self, codes=codes)

    def why_not_scorable(self) -> str | None:
        if not self.classes:
            return "the images have no labels"
        if len(np.unique(self.codes[self.rows("train")])) < 2:
            return "it needs training images of at least two classes"
        if not (len(self.rows("val")) and len(self.rows("test"))):
            return "there are too few labelled images for a validation and a test split"
        return None

    def require_scorable(self) -> None:
        if reason := self.why_not_scorable():
            raise NotApplicable(reason)


def capped(rows: np.ndarray, cap: int, seed: int, codes: np.ndarray | None = None) -> np.ndarray:
    """At most `cap` of `rows`, in order. With `codes`, each class keeps its share, and one row."""
    if len(rows) <= cap:
        return rows
    shuffled = np.random.default_rng(seed).permutation(rows)
    if codes is not None:
        groups = pd.Series(shuffled).groupby(codes[shuffled])
        share = groups.cumcount() / groups.transform("size")
        shuffled = shuffled[np.argsort(share.to_numpy(), kind="stable")]
    return np.sort(shuffled[:cap])
