"""Decode and embed the same photos locally and on two Ray nodes on loopback, of one core each.

It fails unless the files are the same byte for byte, also after a worker or a node is killed.
"""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path

import diskcache
import psutil
from huggingface_hub.constants import HF_HOME

from benchmarks.inputs import photos
from benchmarks.projects import linked, project, set_params
from benchmarks.race import Track, table
from pixgrove.project import paths
from pixgrove.project.cluster import MOST_ITEMS_PER_TASK, chosen_map
from pixgrove.project.parquet import read_table

OUTPUTS = paths.MANIFEST, paths.embeddings("pretrained")
PHOTOS, EMPTY_TASKS = 1000, 1000


def keep_ray_on_loopback(home: Path) -> None:
    """With its statistics off, Ray's head would still report that, and probe for its cloud."""
    (home / "ray_bootstrap_config.yaml").write_text("{}")  # with this file it does not probe
    os.environ.update(
        HOME=str(home),
        HF_HOME=HF_HOME,
        XDG_CACHE_HOME=os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache")),
        RAY_TMPDIR=str(home),
        RAY_USAGE_STATS_ENABLED="0",
        RAY_USAGE_STATS_REPORT_URL="",
        RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",  # on any system, binds to loopback alone
    )


def kill_worker() -> None:
    children = psutil.Process().children(recursive=True)
    alive = (child for child in children if child.status() != psutil.STATUS_ZOMBIE)
    next(child for child in alive if "MapWorker" in " ".join(child.cmdline())).kill()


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


def outcome(name: str, midway: Callable[[], None] | None = None) -> tuple[list[str], list[bytes]]:
    shutil.rmtree(paths.SIDE_CACHE)
    times = stage("ingest"), stage("embed", "pretrained", midway=midway)
    return [name, *(f"{t:.1f} s" for t in times)], [file.read_bytes() for file in OUTPUTS]


def empty_tasks(count: int) -> float:
    start = time.perf_counter()
    list(chosen_map(on_gpus=False)(abs, range(count * MOST_ITEMS_PER_TASK)))
    return time.perf_counter() - start


def measure(address: str, kill_node: Callable[[], None]) -> str:
    stage("scan")
    row, expected = outcome("Without Ray")
    rows = [row]
    set_params(Path(), f"cluster={address}")
    few, many = empty_tasks(10), empty_tasks(10 + EMPTY_TASKS)
    mishaps = {"Two nodes": None, "A worker killed": kill_worker, "A node killed": kill_node}
    for name, midway in mishaps.items():
        row, found = outcome(name, midway)
        if found != expected:
            sys.exit("The manifest or the embeddings differ from the local run's.")
        rows.append(row)
    each = (many - few) / EMPTY_TASKS * 1000
    last = f"Ray takes {few:.0f} s to start, and {each:.1f} ms for each task."
    return f"{table([f'{PHOTOS:,} photos', '`ingest`', '`embed`'], rows)}\n\n{last}"


def run(track: Track) -> str:
    keep_ray_on_loopback(track.work)
    from ray.cluster_utils import Cluster  # Ray reads its settings as it is imported

    source = linked(photos(track.data / "caltech256", PHOTOS), track.work / "photos")
    cluster = Cluster()
    try:
        cluster.add_node(num_cpus=1, include_dashboard=False)
        second = cluster.add_node(num_cpus=1)
        with chdir(project(track.work / "study", source)):
            return measure(cluster.address, lambda: cluster.remove_node(second, False))
    finally:
        cluster.shutdown()
