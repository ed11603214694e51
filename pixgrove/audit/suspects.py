"""Labels that the other images speak against, and classes that are mistaken for each other."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import log_softmax

from pixgrove.classify.folds import stratified_folds
from pixgrove.classify.logistic import fit_logistic
from pixgrove.errors import NotApplicable
from pixgrove.labels import Labels, capped
from pixgrove.parallel import parallel_map, spans
from pixgrove.progress import progress
from pixgrove.structure.neighbours import unit
from pixgrove.structure.scaling import mean_and_spread

# Small classes gain from more folds, as each fit then sees more of them. Large ones do not.
FOLDS, FOLDS_WHEN_LARGE, LARGE_CLASS = 10, 4, 50
MOST_LEARNT = 30_000
SMALLEST_CLASS = 3  # with fewer images, a class cannot speak for one of its own
LENGTH, C = 20, 0.006  # a strong penalty, so that wrong labels are not learnt
LIKELY_ODDS = 20  # of the suggestion against the label
OVERLAP_SHARE, OVERLAP_IMAGES = 0.1, 4
ABSORBED_TIMES, ABSORBED_CLASSES, ABSORBED_IMAGES = 3, 3, 8


@dataclass(frozen=True)
class Opinions:
    """What a classifier makes of labelled images that it has not seen, nor any copy of them."""

    rows: np.ndarray
    suggested: np.ndarray
    of_label: np.ndarray  # the logarithm of the given label's probability
    of_suggested: np.ndarray


def out_of_fold(vectors: np.ndarray, labels: Labels, originals: np.ndarray, seed: int) -> Opinions:
    codes = labels.codes
    sets = np.unique(np.c_[codes, originals][codes >= 0], axis=0)
    sizes = np.bincount(sets[:, 0], minlength=len(labels.classes))
    large = np.flatnonzero(sizes >= SMALLEST_CLASS)
    if len(large) < 2:
        raise NotApplicable(f"it needs two classes of at least {SMALLEST_CLASS} different images")
    rows = np.flatnonzero(np.isin(codes, large))
    mean, spread = mean_and_spread(vectors[capped(rows, MOST_LEARNT, seed)])

    def scaled(part: np.ndarray) -> np.ndarray:
        return LENGTH * unit((vectors[part] - mean) / spread)

    suggested, of_label, of_suggested = codes.copy(), *np.zeros((2, len(codes)))
    count = FOLDS if np.median(sizes[large]) < LARGE_CLASS else FOLDS_WHEN_LARGE

    def judge(held: np.ndarray) -> None:
        train = capped(np.setdiff1d(rows, held), MOST_LEARNT, seed, codes)
        classes, targets = np.unique(codes[train], return_inverse=True)
        weights, bias = fit_logistic(scaled(train), targets, C, balanced=True)
        held = held[np.isin(codes[held], classes)]
        for part in (held[span] for span in spans(len(held), 8192)):
            logs = log_softmax(scaled(part) @ weights + bias, axis=1)
            suggested[part], of_suggested[part] = classes[logs.argmax(axis=1)], logs.max(axis=1)
            of_label[part] = logs[np.arange(len(part)), np.searchsorted(classes, codes[part])]

    folds = stratified_folds(rows, codes, originals, count, [seed])
    list(progress("Labels", parallel_map(judge, folds), len(folds)))
    return Opinions(rows, suggested[rows], of_label[rows], of_suggested[rows])


def suspect_labels(opinions: Opinions, labels: Labels, paths: pd.Series) -> pd.DataFrame:
    """Each image for which another class is likelier. `score` is -log10 p(its label)."""
    names, given = np.array(labels.classes, object), labels.codes[opinions.rows]
    table = pd.DataFrame(
        {
            "path": paths.to_numpy()[opinions.rows],
            "label": names[given],
            "suggested": names[opinions.suggested],
            "score": -opinions.of_label / np.log(10),
            "likely": opinions.of_suggested - opinions.of_label > np.log(LIKELY_ODDS),
        }
    )
    return table[given != opinions.suggested].sort_values("score", ascending=False, kind="stable")


def _mistakes(opinions: Opinions, labels: Labels) -> tuple[pd.DataFrame, pd.Series]:
    """A row per image that was taken for another class, and each class's size."""
    names = np.array(labels.classes, object)
    given, taken = names[labels.codes[opinions.rows]], names[opinions.suggested]
    table = pd.DataFrame({"given": given, "taken": taken}, dtype=object)
    return table[given != taken], table["given"].value_counts()


def overlapping_classes(opinions: Opinions, labels: Labels) -> pd.DataFrame:
    """`share` is of both classes' images: those that were taken for the other one."""
    mistakes, sizes = _mistakes(opinions, labels)
    pairs = pd.DataFrame(np.sort(mistakes.to_numpy(), axis=1), columns=["class", "other"])
    table = pairs.groupby(["class", "other"]).size().reset_index(name="images")
    table["share"] = table["images"] / (sizes[table["class"]].values + sizes[table["other"]].values)
    table = table[(table["share"] >= OVERLAP_SHARE) & (table["images"] >= OVERLAP_IMAGES)]
    return table.sort_values("share", ascending=False, kind="stable")


def absorbing_classes(opinions: Opinions, labels: Labels) -> pd.DataFrame:
    """Classes that draw several times their share of the mistakes, from several other classes."""
    mistakes, sizes = _mistakes(opinions, labels)
    table = mistakes.groupby("taken")["given"].agg(images="size", from_classes="nunique")
    mean = len(mistakes) / len(sizes)
    least = max(ABSORBED_IMAGES, ABSORBED_TIMES * mean, mean + 6 * mean**0.5)  # beyond chance
    table = table[(table["images"] >= least) & (table["from_classes"] >= ABSORBED_CLASSES)]
    table = table.sort_values(["from_classes", "images"], ascending=False)
    return table.rename_axis("class").reset_index()
