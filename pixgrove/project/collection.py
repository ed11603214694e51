"""Open what ingest stored, for the stages that read pixels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pixgrove.cache import Cache, digest
from pixgrove.images.store import ImageStore
from pixgrove.labels import Labels
from pixgrove.project import paths
from pixgrove.project.code import code_digest
from pixgrove.project.parquet import read_table


@dataclass(frozen=True)
class Collection:
    manifest: pd.DataFrame
    labels: Labels
    store: ImageStore

    def images(self, largest: int) -> np.ndarray:
        """All of them, at that side or else at their own smaller one."""
        return self.store.read_all(min(largest, self.store.side), self.store.channels)

    def checkpoints(self, stage: str, *recipe: object) -> Cache:
        """A part of the side cache for one training run: these images, code and recipe."""
        content = digest(self.manifest[["stored", "label", "split"]].to_json().encode())
        code = code_digest(f"stages.{stage}")
        return Cache(paths.side_cache(), content, code, recipe)


def open_collection() -> Collection:
    manifest = read_table(paths.MANIFEST)
    return Collection(manifest, Labels.of(manifest), ImageStore(paths.STORE, manifest))
