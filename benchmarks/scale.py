"""Peak memory on a quarter of a million images, and on a million embeddings."""

import sys
import threading
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from PIL import Image

from benchmarks.inputs import fashion, planted
from benchmarks.projects import project
from benchmarks.race import PIXGROVE, Track, cost_of, table
from pixgrove.project import paths
from pixgrove.project.parquet import Embeddings, write_embeddings

IMAGES, EMBEDDINGS = 250_000, (1_000_000, 384, 50)
ANALYSES = "pca", "dendrogram", "kmeans_grid", "compare_classifiers", "groups", "feature_figures"


def write_images(track: Track, folder: Path) -> None:
    """Fashion-MNIST's, turned and shifted at random, as PNG files."""
    (images, labels), generator = fashion(track.data), np.random.default_rng(0)
    for name in labels.classes:
        (folder / name).mkdir(parents=True)
    for number, (angle, *shift) in enumerate(generator.uniform(-1, 1, (IMAGES, 3)) * [20, 3, 3]):
        row = number % len(images)
        image = Image.fromarray(images[row]).rotate(
            angle, Image.Resampling.BILINEAR, translate=(shift[0], shift[1])
        )
        image.save(folder / labels.classes[labels.codes[row]] / f"{number}.png", compress_level=1)


def many_images(track: Track) -> list[str]:
    """The peak is of DVC and the stage together."""
    write_images(track, folder := track.work / "images")
    root = project(track.work / "many", folder, "features=[cnn]", "cnn.epochs=2")
    peak, done = 0, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.25):
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in psutil.Process().children(True)))

    threading.Thread(target=watch, daemon=True).start()
    cost = cost_of([PIXGROVE, "run"], root)
    done.set()
    megabytes = max(peak / 2**20, cost.megabytes)
    return [f"A whole run on {IMAGES:,} images", f"{cost.seconds:.0f} s", f"{megabytes:,.0f} MB"]


def write_vectors(file: Path) -> None:
    vectors, labels = planted(*EMBEDDINGS)
    images = pd.DataFrame({"label": labels.codes, "split": labels.splits}, dtype="str")
    images["path"] = images["label"] + "/" + images.index.astype("str") + ".jpg"
    file.parent.mkdir(parents=True)
    write_embeddings(file, Embeddings(images, vectors, {"model": {}}))


def many_embeddings(track: Track) -> list[list[str]]:
    root, rows = project(track.work / "wide", track.data), []
    write_vectors(root / paths.embeddings("pretrained"))
    for stage in ANALYSES:
        cost = cost_of([sys.executable, "-m", f"stages.{stage}", "pretrained"], root)
        name = f"`{stage}` on {EMBEDDINGS[0]:,} x {EMBEDDINGS[1]}, in {EMBEDDINGS[2]} classes"
        rows.append([name, f"{cost.seconds:.0f} s", f"{cost.megabytes:,.0f} MB"])
    return rows


def run(track: Track) -> str:
    return table(["Work", "Time", "Peak memory"], [*many_embeddings(track), many_images(track)])
