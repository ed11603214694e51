"""Each stage's time and peak memory at three sizes of collection, start-up included."""

import sys
from itertools import islice

from PIL import Image

from benchmarks.inputs import photos
from benchmarks.projects import linked, project, set_params
from benchmarks.race import PIXGROVE, Cost, Track, cost_of, table

SIZES = 200, 2_500, 25_000
SETTINGS = (
    "features=[pretrained, cnn, hog_bow, deepcluster]",
    "cnn.epochs=2",
    "deepcluster.epochs=2",
)
ANALYSES = "embed", "pca", "dendrogram", "kmeans_grid", "compare_classifiers"
TRAINING = ["train_cnn"], ["hog_bow"], ["deepcluster"]
STEPS = [
    *([name, "pretrained"] for name in (*ANALYSES, "groups", "audit", "leak_effect", "map")),
    *(["figures"], ["feature_figures", "pretrained"]),
]


def costs_at(track: Track, size: int) -> dict[str, Cost]:
    """The smallest has only scenes, as 200 photos cannot fill Caltech's classes."""
    files = photos(track.data / "scenes" / "seg_train") + photos(track.data / "scenes" / "seg_test")
    files += photos(track.data / "caltech256") if size > SIZES[0] else []
    folder = linked(islice(files[:: max(1, len(files) // size)], size), track.work / f"{size}")
    for file in files[: max(0, size - len(files))]:
        Image.open(file).rotate(20).save(folder / file.parent.name / f"turned-{file.name}")
    root, costs = project(track.work / f"study-{size}", folder, *SETTINGS), {}
    for name, *rest in ["scan"], ["ingest"], *TRAINING, *STEPS:
        costs[name] = cost_of([sys.executable, "-m", f"stages.{name}", *rest], root)
    set_params(root, "features=[pretrained]")
    return costs | {"report": cost_of([sys.executable, "-m", "stages.report"], root)}


def run(track: Track) -> str:
    by_size = [costs_at(track, size) for size in SIZES]
    rows = []
    for stage in by_size[0]:
        costs = [found[stage] for found in by_size]
        growth = (large / small for small, large in zip(*costs[-2:], strict=True))
        cells = (f"{cost.seconds:.1f} s, {cost.megabytes:,.0f} MB" for cost in costs)
        rows.append([f"`{stage}`", *cells, ", ".join(f"{times:.1f}" for times in growth)])
    header = ["Stage", *(f"{size:,} photos" for size in SIZES), "Growth: time, memory"]
    whole = cost_of([PIXGROVE, "run"], project(track.work / "small", track.work / f"{SIZES[0]}"))
    last = (
        f"A whole run on the {SIZES[0]} photos with `init`'s defaults takes {whole.seconds:.0f} s."
    )
    return f"{table(header, rows)}\n\n{last}"
