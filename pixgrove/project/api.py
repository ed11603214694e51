"""A project's results, for notebooks and for the command line."""

import json
import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pixgrove.cache import Cache
from pixgrove.classify.predicting import class_scores, probabilities
from pixgrove.errors import NotApplicable, UserError
from pixgrove.features.catalogue import params_class
from pixgrove.features.encoder import Encoder, Setting, load_encoder
from pixgrove.images.layout import printable
from pixgrove.project import paths
from pixgrove.project.model_files import FACTS, read_model
from pixgrove.project.new_images import Embedded, embed_files
from pixgrove.project.params import load_params
from pixgrove.project.parquet import read_embeddings, read_origin, read_table
from pixgrove.project.records import read_record

Place = str | os.PathLike[str]


class Project:
    def __init__(self, folder: Place) -> None:
        self.root = paths.find_project(Path(folder).expanduser())
        self.features = load_params("features", list[str], self.root)
        self._encoders: dict[str, Encoder] = {}

    @cached_property
    def manifest(self) -> pd.DataFrame:
        """A row per image: path, label, split, hash, width, height."""
        return read_table(self.made(paths.MANIFEST))

    def embeddings(self, features: str | None = None) -> np.ndarray:
        """A row per row of `manifest`. By default of the first feature set."""
        return read_embeddings(self.made(paths.embeddings(self.chosen(features)))).vectors

    def metrics(self, name: str) -> dict[str, Any]:
        """A file of metrics/, such as "ingest" or "pretrained/classifiers"."""
        return json.loads(self.made(paths.metrics(name)).read_bytes())

    def embed(self, images: Place | Iterable[Place], features: str | None = None) -> np.ndarray:
        """A row per image, in the order given. A folder stands for its images, sorted by path."""
        return self._embedded(images, self.chosen(features)).complete().vectors

    def predict(self, images: Place | Iterable[Place]) -> pd.DataFrame:
        """`path`, `label` and `confidence`, by the best classifier of the best feature set.

        A file that cannot be read has no row, and `attrs["unreadable"]` gives its reason.
        """
        features = self._best_features()
        model = read_model(self.root / paths.classifier(features))
        if model.facts["origin"] != read_origin(self.made(paths.embeddings(features))):
            raise _out_of_date(features)
        embedded = self._embedded(images, features)
        scores = class_scores(model, embedded.vectors)
        names = np.array(model.facts["class_names"], object)[model.arrays["classes"]]
        confidence = probabilities(scores, model.facts["temperature"]).max(axis=1)
        table = pd.DataFrame(
            {
                "path": embedded.paths,
                "label": names[scores.argmax(axis=1)],
                "confidence": confidence,
            }
        )
        table.attrs["unreadable"] = embedded.unreadable
        return table

    def similar(self, image: Place, k: int = 10) -> pd.DataFrame:
        """`path`, `label` and cosine `similarity` of the collection's nearest images.

        `image` is any file, or a `path` of the manifest.
        """
        from pixgrove.structure.neighbours import nearest, unit  # loads Numba

        stored = read_embeddings(self.made(paths.embeddings(self.features[0])))
        known = stored.images["path"] == printable(os.fspath(image))
        if Path(image).is_dir():
            raise UserError(f"{image} is a folder. Name one image.")
        in_collection = known.any() and not Path(image).exists()
        query = unit(stored.vectors[known] if in_collection else self.embed(image))
        directions = unit(stored.vectors)
        rows = nearest(query, directions, k)[0]
        found = stored.images.loc[rows, ["path", "label"]].reset_index(drop=True)
        return found.assign(similarity=np.clip(directions[rows] @ query[0], -1, 1))

    def chosen(self, features: str | None) -> str:
        if features and features not in self.features:
            raise UserError(f"{features!r} is not among this project's features: {self.features}.")
        return features or self.features[0]

    def made(self, output: Path) -> Path:
        if not (self.root / output).exists():
            raise UserError(f"{output} is not made yet. Run `pixgrove run`, or `dvc pull`.")
        return self.root / output

    def _best_features(self) -> str:
        folders = {name: self.made(paths.classifier(name)) / FACTS for name in self.features}
        scores = {name: read_record(f)["val_accuracy"] for name, f in folders.items() if f.exists()}
        if not scores:
            reason = self.metrics(f"{self.features[0]}/classifiers")["skip_reason"]
            raise NotApplicable(f"This project has no classifier: {reason}.")
        return max(scores, key=scores.__getitem__)

    def _embedded(self, images: Place | Iterable[Place], features: str) -> Embedded:
        places = [images] if isinstance(images, str | os.PathLike) else images
        return embed_files([Path(place) for place in places], lambda: self._encoder(features))

    def _encoder(self, features: str) -> Encoder:
        """Built from the params that made the stored embeddings, whatever params.yaml says now."""
        if features not in self._encoders:
            origin = read_origin(self.made(paths.embeddings(features)))
            model = read_model(self.made(paths.model(features)))
            if model.facts != origin["model"]:
                raise _out_of_date(features)
            params = params_class(features).model_validate(origin["params"])
            setting = Setting(model, origin["side"], self.root, Cache(self.root / paths.SIDE_CACHE))
            self._encoders[features] = load_encoder(features, params, setting)
        return self._encoders[features]


def _out_of_date(features: str) -> UserError:
    return UserError(f"The last run ended before {features} was done. Run `pixgrove run`.")
