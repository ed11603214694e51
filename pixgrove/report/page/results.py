"""Everything that a run found, as the page needs it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pixgrove.labels import Labels


@dataclass(frozen=True)
class Results:
    """What a skipped stage would have made is absent from `tables`."""

    name: str
    manifest: pd.DataFrame
    features: list[str]
    studies: list[str]
    metrics: dict[str, dict[str, Any]]  # by file in metrics/, such as "pretrained/pca"
    tables: dict[str, pd.DataFrame]  # such as "pretrained/classifiers/scores" or "findings/quality"
    pictures: dict[str, Path]  # such as "hog_words" or "mlp_grid/pixels_curves"
    layout: pd.DataFrame | None  # from `lay_out`
    params: str
    versions: dict[str, str]

    @cached_property
    def labels(self) -> Labels:
        return Labels.of(self.manifest)

    @cached_property
    def _paths(self) -> pd.Series:
        return pd.Series(range(len(self.manifest)), self.manifest["path"]).groupby(level=0).first()

    def rows(self, paths: pd.Series) -> np.ndarray:
        return self._paths[paths].to_numpy()

    def having(self, table: str) -> list[str]:
        """The feature sets for which this table was made."""
        return [features for features in self.features if f"{features}/{table}" in self.tables]

    def titled(self, features: str) -> str:
        supervised = self.metrics[f"{features}/dendrogram"].get("supervised")
        return f"{features} (supervised)" if supervised else features

    def best_features(self) -> str | None:
        """On validation."""

        def accuracy(features: str) -> float:
            return self.metrics[f"{features}/classifiers"]["best"]["val_accuracy"]

        return max(self.having("classifiers/scores"), key=accuracy, default=None)
