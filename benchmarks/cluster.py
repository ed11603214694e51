"""Decode and embed the same photos locally and on two Ray nodes on loopback, of one core each.

It fails unless the files are the same byte for byte, also after a worker or a node is killed.
Usage: python -m benchmarks.cluster FOLDER_OF_PHOTOS   (a few hundred; needs the extra `cluster`)
"""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import diskcache
import psutil
from huggingface_hub.constants import HF_HOME

from pixgrove.project import paths
from pixgrove.project.cluster import MOST_ITEMS_PER_TASK, chosen_map
from pixgrove.project.creating import create_project
from pixgrove.project.params_editing import apply_settings, checked_text, read_document
from pixgrove.project.parquet import read_table

OUTPUTS = paths.MANIFEST, paths.embeddings("pretrained")
EMPTY_TASKS = 2000


def keep_ray_on_loopback(home: Path) -> None:
    """With its statistics off, Ray's head would still report that, and probe for its cloud."""
    (home / "ray_bootstrap_config.yaml").write_text("{}")  # with this file it does not probe
    os.environ.update(
        HOME=str(home),
        HF_HOME=HF_HOME,
        RAY_TMPDIR=str(home),
        RAY_USAGE_STATS_ENABLED="0",
        RAY_USAGE_STATS_REPORT_URL="",
        RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",  # on any system, binds to loopback alone
    )


def kill_worker() -> None:
    children = psutil.Process().children(recursive=True)
    alive = (child for child in children if child.status() != psutil.STATUS_ZOMBIE)
    next(child for child in alive if "MapWorker" in " ".join(child.cmdline())).kill()


def set_cluster(address: str) -> None:
    apply_settings(document := read_document(paths.PARAMS), [f"cluster={address}"])
    paths.PARAMS.write_text(checked_text(document))


def stage(*words: str, midway: Callable[[], None] | None = None) -> float:
    """Its time. `midway` is called once a third of the images have reached the side cache."""
    start, cache = time.perf_counter(), diskcache.Cache(paths.SIDE_CACHE / "entries")
    process = subprocess.Popen([sys.executable, "-m", f"stages.{words[0]}", *words[1:]])
    if midway:
        third = len(cache) + len(read_table(paths.MANIFEST)) // 3
        while len(cache) < third and process.poll() is None:
            time.sleep(0.1)
        midway()
    if process.wait():
        sys.exit(f"{words[0]} failed.")
    return time.perf_counter() - start


def run(name: str, midway: Callable[[], None] | None = None) -> list[bytes]:
    shutil.rmtree(paths.SIDE_CACHE)
    decoding, embedding = stage("ingest"), stage("embed", "pretrained", midway=midway)
    print(f"== {name}: ingest {decoding:.1f} s, embed {embedding:.1f} s", flush=True)
    return [file.read_bytes() for file in OUTPUTS]


def empty_tasks(count: int) -> float:
    start = time.perf_counter()
    list(chosen_map(on_gpus=False)(abs, range(count * MOST_ITEMS_PER_TASK)))
    return time.perf_counter() - start


def measure(address: str, kill_node: Callable[[], None]) -> None:
    stage("scan")
    run("local, to compile and warm up")
    expected = run("local")
    set_cluster(address)
    few, many = empty_tasks(10), empty_tasks(10 + EMPTY_TASKS)
    print(f"== Ray: {few:.1f} s to start, {(many - few) / EMPTY_TASKS * 1000:.1f} ms a task")
    mishaps = {"two nodes": None, "a worker killed": kill_worker, "a node killed": kill_node}
    for name, midway in mishaps.items():
        if run(name, midway) != expected:
            sys.exit("The manifest or the embeddings differ from the local run's.")
    print("== Every run gave the same bytes.")


def main(photos: Path, folder: Path) -> None:
    keep_ray_on_loopback(folder)
    from ray.cluster_utils import Cluster  # Ray reads its settings as it is imported

    create_project(folder / "study", str(photos), None, None)
    cluster = Cluster()
    try:
        cluster.add_node(num_cpus=1, include_dashboard=False)
        second = cluster.add_node(num_cpus=1)
        with chdir(folder / "study"):
            measure(cluster.address, lambda: cluster.remove_node(second, allow_graceful=False))
    finally:
        cluster.shutdown()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
