"""Read what the stages left, for the report."""

import json
import platform
from importlib.metadata import distributions
from pathlib import Path

import pandas as pd

from pixgrove.images.layout import printable
from pixgrove.project import paths
from pixgrove.project.parquet import read_table
from pixgrove.project.spreadsheets import read_csv
from pixgrove.report.page.results import Results

PACKAGES = (
    *("pixgrove", "dvc", "numpy", "numba", "openTSNE", "pandas", "pillow", "plotly"),
    *("scikit-learn", "scipy", "timm", "torch"),
)
STAGES = ("ingest", "groups", "audit", "leak_effect")
FEATURE_STAGES = ("embed", "pca", "dendrogram", "kmeans", "classifiers")


def read_results(
    manifest: pd.DataFrame, source: str, features: list[str], studies: list[str]
) -> Results:
    """Of these feature sets and studies alone, as dropped ones leave their files behind."""
    measured = [*STAGES, *studies, *(f"{f}/{stage}" for f in features for stage in FEATURE_STAGES)]
    files = {
        _key(file, paths.PLOTS): file
        for name in (*features, *studies, "groups")
        for file in sorted((paths.PLOTS / name).rglob("*.csv"))
        if file.stem != "distances"  # a cell for each pair of classes
    }
    data = paths.SKIPPED, paths.UNMATCHED, paths.GROUPS, *paths.FINDINGS.glob("*.csv")
    files |= {_key(file, paths.GROUPS.parent): file for file in data}
    pictures = {file.stem: file for file in paths.PICTURES.glob("*.png")}
    for study in studies:
        pictures |= {f"{study}/{f.stem}": f for f in sorted(paths.figures(study).glob("*.png"))}
    versions = {name: found.version for name in PACKAGES for found in distributions(name=name)}
    return Results(
        name=printable(paths.given(source).resolve().name),
        manifest=manifest,
        features=features,
        studies=studies,
        metrics={name: json.loads(paths.metrics(name).read_bytes()) for name in measured},
        tables={key: table for key, f in files.items() if (table := read_csv(f)) is not None},
        pictures=pictures,
        layout=read_table(paths.LAYOUT) if paths.LAYOUT.exists() else None,
        params=paths.PARAMS.read_text(encoding="utf-8-sig", errors="replace"),
        versions={"Python": platform.python_version(), **versions},
    )


def _key(file: Path, folder: Path) -> str:
    return file.relative_to(folder).with_suffix("").as_posix()
