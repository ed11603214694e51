"""Run the studies, each in a project of its own, and write docs/studies-results.md.

Usage: python -m benchmarks.studies WORK [RUN=SOURCE]...

Each named run is made or brought up to date in WORK/RUN. The page keeps its figures for the runs
that WORK does not hold.
"""

import json
import shlex
import shutil
import subprocess
import sys
from functools import reduce
from pathlib import Path
from statistics import mean

from benchmarks.race import PIXGROVE, table
from benchmarks.studies_plan import ROWS, RUNS, Figures

PAGE = Path("docs/studies-results.md")
KEPT = ".metrics"  # in WORK: a copy for each run and seed


def commands(name: str, source: str) -> tuple[list[str], list[str]]:
    run = RUNS[name]
    options = [word for setting in run.settings for word in ("-S", setting)]
    init = ["init", name, "--preset", run.preset, "--source", source]
    return init, ["run", *run.stages, *options]


def cell(figures: Figures, work: Path, before: str) -> str:
    seeds = range(RUNS[figures.run].seeds)
    files = [work / KEPT / figures.run / str(seed) / f"{figures.file}.json" for seed in seeds]
    if not all(file.exists() for file in files):
        return before
    metrics = [json.loads(file.read_text()) for file in files]
    values = [
        [100 * reduce(dict.__getitem__, key.split("."), found) for found in metrics]
        for key in figures.keys
    ]
    spread = f", from {min(values[0]):.2f} to {max(values[0]):.2f}" if len(seeds) > 1 else ""
    return f"{' / '.join(f'{mean(each):.2f}' for each in values)}%{spread} (`{figures.run}`)"


def page(work: Path) -> str:
    earlier, results, runs = PAGE.read_text().splitlines(), [], []
    for name, published, *ours in ROWS:
        row = next((line for line in earlier if line.startswith(f"| {name} |")), None)
        before = row[2:-2].split(" | ")[2:] if row else ["not measured"] * 2
        cells = [cell(f, work, old) if f else "" for f, old in zip(ours, before, strict=True)]
        results.append([name, published, *cells])
    for name, run in RUNS.items():
        init, rest = map(shlex.join, commands(name, run.source))
        runs.append(
            [f"`{name}`", f"{run.seeds}", f"`pixgrove {init} && cd {name} && pixgrove {rest}`"]
        )
    parts = [
        "# The studies' results",
        "Test accuracy, written from the metrics by `python -m benchmarks.studies`. A run with"
        " several seeds is repeated\nwith `-S seed=1` and so on, and gives their mean and range.",
        table(["Work", "Published", "Same recipe", "Our best"], results),
        table(["Run", "Seeds", "Command"], runs),
        "`SCENES` is the folder of Intel Image Classification. Our `caltech256` is 7,143 of its"
        " photos, given as a folder.\n",
    ]
    return "\n\n".join(parts)


def main(work: Path, wanted: list[str]) -> None:
    work.mkdir(exist_ok=True)
    for name, _, source in (entry.partition("=") for entry in wanted):
        init, rest = commands(name, source)
        subprocess.run([PIXGROVE, *init], cwd=work, check=True)
        for seed in range(RUNS[name].seeds):
            subprocess.run([PIXGROVE, *rest, "-S", f"seed={seed}"], cwd=work / name, check=True)
            kept = work / KEPT / name / str(seed)
            shutil.copytree(work / name / "metrics", kept, dirs_exist_ok=True)
    PAGE.write_text(page(work))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
