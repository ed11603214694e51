"""Cross-validation and repeated splits, on one capped subsample that never includes test."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from pixgrove.classify.fitting import fit_classifier
from pixgrove.classify.folds import stratified_folds
from pixgrove.classify.params import CompareParams
from pixgrove.classify.predicting import predict
from pixgrove.classify.scores import summary
from pixgrove.classify.significance import paired_tests
from pixgrove.labels import Labels, capped
from pixgrove.parallel import parallel_map
from pixgrove.progress import progress


class Split(NamedTuple):
    repeat: int
    fold: int
    train: np.ndarray
    held: np.ndarray


@dataclass(frozen=True)
class Resampled:
    runs: pd.DataFrame  # a row per classifier and split
    tests: pd.DataFrame
    images: int


def subsample(
    labels: Labels, cap: int, supervised: bool, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """The rows in use, and those of them that may be scored.

    Features that were trained on the training labels may be scored only on validation images.
    """
    if not supervised:
        rows = capped(labels.rows("train", "val"), cap, seed, labels.codes)
        return rows, rows
    scored = capped(labels.rows("val"), cap // 2, seed, labels.codes)
    others = capped(labels.rows("train"), cap - len(scored), seed, labels.codes)
    return np.union1d(scored, others), scored


def resampled_splits(
    vectors: np.ndarray, labels: Labels, supervised: bool, params: CompareParams, seed: int
) -> tuple[list[Split], int]:
    """The splits, and how many images they share."""
    codes = labels.codes
    rows, scored = subsample(labels, params.resample_max_images, supervised, seed)
    twins = np.zeros(len(codes), int)  # identical images must not be both learnt and scored
    twins[rows] = pd.factorize(np.array([vectors[row].tobytes() for row in rows], object))[0]

    def folds(repeat: int) -> list[np.ndarray]:
        return stratified_folds(scored, codes, twins, params.folds, [seed, repeat])

    # Each seed's split is the first fold of its own partition, so seed 0 is fitted only once.
    parts = [(0, fold, held) for fold, held in enumerate(folds(0))]
    parts += [(repeat, 0, folds(repeat)[0]) for repeat in range(1, params.seeds)]
    splits = [Split(r, f, rows[~np.isin(twins[rows], twins[held])], held) for r, f, held in parts]
    return [split for split in splits if len(np.unique(codes[split.train])) > 1], len(rows)


def resample(
    vectors: np.ndarray, labels: Labels, supervised: bool, params: CompareParams, seed: int
) -> Resampled:
    codes = labels.codes
    splits, images = resampled_splits(vectors, labels, supervised, params, seed)

    def run(task: tuple[Split, str]) -> list[object]:
        (repeat, fold, train, held), name = task
        model = fit_classifier(params.classifiers[name], vectors, codes, train, seed + repeat)
        scores = summary(codes[held], predict(model, vectors, held), labels.classes)
        kept = [scores[score] for score in ("accuracy", "macro_f1", "weighted_f1")]
        return [name, repeat, fold, len(train), len(held), *kept]

    tasks = list(product(splits, params.resampled))
    runs = list(progress("Folds and repeats", parallel_map(run, tasks), len(tasks)))
    columns = ["classifier", "seed", "fold", "train_images", "scored_images"]
    table = pd.DataFrame(runs, columns=[*columns, "accuracy", "macro_f1", "weighted_f1"])
    repeats = table[table["fold"] == 0]
    paired = repeats.pivot(index="seed", columns="classifier", values="accuracy")
    paired = paired[params.resampled] if len(paired) > 1 else pd.DataFrame()
    ratio = repeats["scored_images"].sum() / max(1, repeats["train_images"].sum())
    return Resampled(table, paired_tests(paired, ratio), images)
