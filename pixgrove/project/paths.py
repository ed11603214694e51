"""Where each stage reads and writes, relative to the project. dvc.yaml declares the same."""

import os
from pathlib import Path

from pixgrove.errors import UserError

PARAMS = Path("params.yaml")
SIDE_CACHE = Path(".cache")

INVENTORY = Path("data/inventory.json")
SWITCHES = Path("data/switches")
MANIFEST = Path("data/manifest.parquet")
STORE = Path("data/store")
SKIPPED = Path("data/skipped.csv")
UNMATCHED = Path("data/unmatched.csv")
MODELS = Path("data/models")
EMBEDDINGS = Path("data/embeddings")
ANALYSIS = Path("data/analysis")
GROUPS = Path("data/groups.csv")
FINDINGS = Path("data/findings")
MAP = Path("data/map")
LAYOUT, THUMBNAILS = MAP / "layout.parquet", MAP / "thumbnails"
REPORT = Path("report")
SUMMARY = REPORT / "findings.txt"
METRICS = Path("metrics")
PLOTS = Path("plots")
FIGURES = PLOTS / "figures"
PICTURES = PLOTS / "pictures"  # figures that show the user's images, and so stay out of git

# These are emptied or overwritten by a run, so nothing of the user's may stand in them.
GENERATED = (
    *(SIDE_CACHE, SWITCHES, MANIFEST, STORE, SKIPPED, UNMATCHED),
    *(MODELS, EMBEDDINGS, ANALYSIS, GROUPS, FINDINGS, MAP, REPORT, METRICS, PLOTS),
)


def home() -> Path:
    """The real project, also while `dvc exp run --temp` works in a copy of it."""
    return Path(os.environ.get("DVC_ROOT", ".")).absolute()


def side_cache() -> Path:
    return home() / SIDE_CACHE


def given(name: str) -> Path:
    """A path from params.yaml."""
    return home() / Path(name).expanduser()


def refuse_generated(*names: str | None) -> None:
    """Stop before a run overwrites the user's own images or labels."""
    for name in filter(None, names):
        path = given(name).resolve()
        for generated in GENERATED:
            if path.is_relative_to(home().resolve() / generated):
                raise UserError(f"A run overwrites {generated}. Move {name} somewhere else.")


def metrics(name: str, features: str = "") -> Path:
    return METRICS / features / f"{name}.json"


def model(features: str) -> Path:
    return MODELS / features


def embeddings(features: str) -> Path:
    return EMBEDDINGS / f"{features}.parquet"


def projection(features: str) -> Path:
    return ANALYSIS / features / "pca.parquet"


def levels(features: str) -> Path:
    return ANALYSIS / features / "levels.parquet"


def clusters(features: str) -> Path:
    return ANALYSIS / features / "clusters.parquet"


def classifier(features: str) -> Path:
    return ANALYSIS / features / "classifier"


def series(features: str, name: str) -> Path:
    """A table that `dvc plots` draws, kept in git."""
    return PLOTS / features / f"{name}.csv"


def tables(features: str, name: str) -> Path:
    """A folder of a stage's full tables."""
    return PLOTS / features / name


def figures(features: str) -> Path:
    return PLOTS / features / "figures"


def find_project(start: Path) -> Path:
    for folder in (start.absolute(), *start.absolute().parents):
        if (folder / "dvc.yaml").is_file() and (folder / "pixgrove" / "project").is_dir():
            return folder
    raise UserError(
        f"{start.absolute()} is not in a pixgrove project. Make one with `pixgrove init`."
    )
