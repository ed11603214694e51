"""A model on disk: a folder with its facts as JSON and its arrays as safetensors."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from pixgrove.cache import digest
from pixgrove.errors import NotApplicable
from pixgrove.models import Model
from pixgrove.project.records import read_record, write_record, write_whole

FACTS, ARRAYS = "model.json", "arrays.safetensors"


def write_model(folder: Path, model: Model, **more: object) -> None:
    content = save({name: np.asarray(array, order="C") for name, array in model.arrays.items()})
    write_whole(folder / ARRAYS, content)
    write_record(folder / FACTS, model.facts | more | {"arrays": digest(content)})


def read_model(folder: Path) -> Model:
    if folder.is_dir() and not (folder / FACTS).exists():
        raise NotApplicable(f"the stage that makes {folder.as_posix()} was skipped")
    facts = read_record(folder / FACTS)
    return Model(facts, load_file(folder / ARRAYS) if "arrays" in facts else {})
