"""A race: several ways to do one job, each timed in a process of its own, one after another."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

# OpenVINO reports its use unless CI is set.
QUIET = {"CI": "true", "HF_HUB_DISABLE_TELEMETRY": "1", "DVC_NO_ANALYTICS": "1"}
PIXGROVE = str(Path(sys.executable).with_name("pixgrove"))
# A small process in between, as Linux starts a child's peak memory from its parent's.
METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=sys.stderr)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
sys.exit(status)
"""


@dataclass
class Track:
    data: Path  # holds the folders caltech256, scenes and fashion-mnist
    work: Path
    seconds: list[float] = field(default_factory=list)
    spared: float = 0

    @contextmanager
    def timed(self) -> Iterator[None]:
        """If it is used several times, the shortest counts."""
        start = time.perf_counter()
        yield
        self.seconds.append(time.perf_counter() - start + self.spared)

    def sampled[Step](self, steps: Sequence[Step], count: int) -> Iterator[Step]:
        """`count` of many steps of equal size. The others count as taking as long."""
        start = time.perf_counter()
        yield from steps[:count]
        self.spared += (time.perf_counter() - start) * (len(steps) / count - 1)


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process


def cost_of(command: Sequence[object], folder: Path = Path()) -> Cost:
    words = [sys.executable, "-S", "-c", METER, *map(str, command)]
    done = subprocess.run(words, cwd=folder, env=os.environ | QUIET, stdout=subprocess.PIPE)
    if done.returncode:
        sys.exit(f"Failed: {command}")
    return Cost(*map(float, done.stdout.split()))


def race(track: Track, job: str, contenders: Mapping[str, tuple[Any, ...]]) -> list[list[str]]:
    """Each contender is a function of a track, with its other arguments. It returns its quality
    in words. The last is ours, and each row's ratio is that row's time over ours."""
    results: dict[str, tuple[Any, ...]] = {}
    note = track.work / "result.json"
    for name, (function, *arguments) in contenders.items():
        call = json.dumps([function.__module__, function.__name__, *arguments])
        cost = cost_of([sys.executable, "-m", "benchmarks.race", track.data, track.work, call])
        results[name] = *json.loads(note.read_text()), cost.megabytes
        print(job, name, results[name], file=sys.stderr, flush=True)
    ours = results[name][0]
    return [
        [
            job * (not row),
            name,
            f"{seconds:.3g} s" if seconds < 100 else f"{seconds:,.0f} s",
            f"{seconds / ours:.1f}",
            f"{peak:,.0f} MB",
            said,
        ]
        for row, (name, (seconds, said, peak)) in enumerate(results.items())
    ]


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def race_table(*races: list[list[str]]) -> str:
    header = "Job", "By", "Time", "Times ours", "Peak memory", "Quality"
    return table(header, [row for rows in races for row in rows])


def _contend(track: Track, module: str, name: str, *arguments: object) -> None:
    function: Callable[..., str] = getattr(import_module(module), name)
    quality = function(track, *arguments)
    (track.work / "result.json").write_text(json.dumps([min(track.seconds), quality]))


if __name__ == "__main__":
    _contend(Track(Path(sys.argv[1]), Path(sys.argv[2])), *json.loads(sys.argv[3]))
