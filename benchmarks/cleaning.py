"""Ingest, quality and duplicates, with the embeddings given, beside CleanVision."""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.backbone import embedded
from benchmarks.inputs import photos
from benchmarks.race import Track, race, race_table
from pixgrove.audit.duplicates import find_copies, named
from pixgrove.audit.pictures import look_at
from pixgrove.audit.quality import find_problems
from pixgrove.cache import Cache
from pixgrove.images.ingest import ingest
from pixgrove.images.inventory import take_inventory
from pixgrove.images.store import ImageStore
from pixgrove.parallel import CORES
from pixgrove.project.all_params import load_all_params
from pixgrove.structure.neighbours import unit


def ingested(folder: Path, work: Path) -> tuple[pd.DataFrame, ImageStore]:
    cache = Cache(work / "cache")
    (store := work / "store").mkdir()
    manifest = ingest(folder, take_inventory(folder, cache), None, store, cache, 0).manifest
    return manifest, ImageStore(store, manifest)


def save_vectors(folder: Path, work: Path) -> None:
    files = photos(folder)
    names = [file.relative_to(folder).as_posix() for file in files]
    np.savez(work / "vectors.npz", names=names, vectors=embedded(files))


def audited(folder: Path, work: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The linked pairs, and the poor images."""
    manifest, store = ingested(folder, work)
    saved = np.load(work / "vectors.npz")
    vectors = saved["vectors"][pd.Index(saved["names"]).get_indexer(manifest["path"])]
    squares, measures = look_at(store)
    least = load_all_params().audit.duplicate_similarity
    copies = find_copies(manifest, unit(vectors), squares, least)
    return named(copies.links, manifest), find_problems(manifest, measures)


def clean_vision_sets(folder: Path) -> list[list[str]]:
    from cleanvision import Imagelab

    lab = Imagelab(data_path=str(folder), verbose=False)
    lab.find_issues(n_jobs=CORES, verbose=False)
    return [found for kind in ("exact", "near") for found in lab.info[f"{kind}_duplicates"]["sets"]]


def clean_vision(track: Track) -> str:
    import cleanvision  # noqa: F401, so that loading it is not timed

    with track.timed():
        return f"{len(clean_vision_sets(track.data / 'caltech256'))} sets of copies"


def ours(track: Track) -> str:
    with track.timed():
        return f"{len(audited(track.data / 'caltech256', track.work)[0])} pairs of copies"


def run(track: Track) -> str:
    save_vectors(track.data / "caltech256", track.work)
    contenders = {"CleanVision": (clean_vision,), "pixgrove": (ours,)}
    return race_table(race(track, "The Caltech photos", contenders))
