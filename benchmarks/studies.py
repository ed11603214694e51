"""Run the studies, each in a project of its own, and write docs/studies-results.md.

Usage: python -m benchmarks.studies WORK [RUN=SOURCE]...

Each named run is made or brought up to date in WORK/RUN. The page keeps its figures for the runs
that WORK does not hold.
"""

import json
import shlex
import subprocess
import sys
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

PAGE = Path("docs/studies-results.md")
PIXGROVE = str(Path(sys.executable).with_name("pixgrove"))
# A name, its data set, its preset, and any settings beside.
RUNS = {
    "bag-of-words": ("fashion-mnist", "bag-of-words"),
    "scenes": ("SCENES", "scenes"),
    "robustness": ("mnist", "robustness", "studies=[robustness]", "features=[pixels]"),
    "digits": ("mnist", "digits", "studies=[robustness]"),
    "deepcluster": ("mnist", "deepcluster"),
}
VARIANTS = ("normal", "scaled", "jittered")


@dataclass(frozen=True)
class Figures:
    run: str
    file: str
    keys: tuple[str, ...]

    def text(self, work: Path, before: str) -> str:
        file = work / self.run / "metrics" / f"{self.file}.json"
        if not file.exists():
            return before
        metrics = json.loads(file.read_text())
        values = (reduce(dict.__getitem__, key.split("."), metrics) for key in self.keys)
        return " / ".join(f"{100 * value:.2f}" for value in values) + f"% (`{self.run}`)"


def mlp(features: str) -> Figures:
    return Figures(
        "scenes", "mlp_grid", tuple(f"{features}.hidden_{n}.test_accuracy" for n in range(3))
    )


def variants(run: str) -> Figures:
    return Figures(run, "robustness", tuple(f"cnn.{name}" for name in VARIANTS))


TEST, BEST = ("test_accuracy",), ("best.test_accuracy",)
PROBES = ("probe_accuracy", "untrained_probe_accuracy")
ROWS = [
    (
        "Fashion-MNIST, HOG bag of words",
        "82%",
        Figures("bag-of-words", "hog_bow", TEST),
        Figures("bag-of-words", "hog_bow/classifiers", BEST),
    ),
    (
        "Intel scenes, perceptrons on pixels, 0 / 1 / 2 hidden layers",
        "44.0 / 55.5 / 56.6%, the best of its grid on these test images",
        mlp("pixels"),
        None,
    ),
    (
        "Intel scenes, perceptrons on pretrained features",
        "93.53 / 93.48 / 93.67% with VGG-19, on another test split; ours use DINOv2",
        mlp("pretrained"),
        Figures("scenes", "pretrained/classifiers", BEST),
    ),
    (
        "MNIST, normal / scaled / jittered",
        "96.2 / 95.2 / 79.8%",
        variants("robustness"),
        variants("digits"),
    ),
    (
        "MNIST, supervised",
        "98.72%",
        Figures("deepcluster", "train_cnn", TEST),
        Figures("digits", "train_cnn", TEST),
    ),
    (
        "MNIST, DeepCluster probe / untrained probe",
        "95.82% / none",
        Figures("deepcluster", "deepcluster", PROBES),
        Figures("digits", "deepcluster", PROBES),
    ),
    (
        "MNIST, clustering without labels",
        "99.3% by IIC",
        None,
        Figures("digits", "deepcluster", ("cluster_accuracy",)),
    ),
]


def commands(run: str, source: str) -> tuple[list[str], list[str]]:
    _, preset, *settings = RUNS[run]
    options = [word for setting in settings for word in ("-S", setting)]
    return ["init", run, "--preset", preset, "--source", source], ["run", *options]


def page(work: Path) -> str:
    lines = [
        "# The studies' results",
        "",
        "Test accuracy with seed 0, written from the metrics by `python -m benchmarks.studies`.",
        "",
        "| Work | Published | Same recipe | Our best |",
        "|---|---|---|---|",
    ]
    earlier = PAGE.read_text().splitlines()
    for name, published, *ours in ROWS:
        row = next((line for line in earlier if line.startswith(f"| {name} |")), None)
        before = row[2:-2].split(" | ")[2:] if row else ["not measured"] * 2
        cells = [f.text(work, old) if f else "" for f, old in zip(ours, before, strict=True)]
        lines.append(f"| {' | '.join([name, published, *cells])} |")
    lines += ["", "| Run | Command |", "|---|---|"]
    for run, (source, *_) in RUNS.items():
        init, rest = map(shlex.join, commands(run, source))
        lines.append(f"| `{run}` | `pixgrove {init} && cd {run} && pixgrove {rest}` |")
    return "\n".join([*lines, "", "`SCENES` is the folder of Intel Image Classification.", ""])


def main(work: Path, wanted: list[str]) -> None:
    work.mkdir(exist_ok=True)
    for run, _, source in (entry.partition("=") for entry in wanted):
        init, rest = commands(run, source)
        subprocess.run([PIXGROVE, *init], cwd=work, check=True)
        subprocess.run([PIXGROVE, *rest], cwd=work / run, check=True)
    PAGE.write_text(page(work))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
