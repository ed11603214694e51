"""What `pretrained.fast` costs in accuracy, by five folds of the first default classifier."""

import numpy as np

from benchmarks.backbone import embedded
from benchmarks.inputs import photos
from benchmarks.race import Track, table
from pixgrove.classify.fitting import fit_classifier
from pixgrove.classify.folds import stratified_folds
from pixgrove.classify.predicting import predict
from pixgrove.project.all_params import load_all_params

SETS = ("caltech256", None, 224), ("scenes/seg_train", 5000, 150)  # folder, photos, their side


def accuracy(vectors: np.ndarray, codes: np.ndarray) -> float:
    classifier = next(iter(load_all_params().compare_classifiers.classifiers.values()))
    rows, right = np.arange(len(codes)), 0
    for held in stratified_folds(rows, codes, rows, 5, [0]):
        model = fit_classifier(classifier, vectors, codes, np.setdiff1d(rows, held), 0)
        right += np.sum(predict(model, vectors, held) == codes[held])
    return right / len(codes)


def run(track: Track) -> str:
    rows = []
    for name, count, side in SETS:
        files = photos(track.data / name, count)
        codes = np.unique([file.parent.name for file in files], return_inverse=True)[1]
        scores = (accuracy(embedded(files, side, fast), codes) for fast in (False, True))
        rows.append([f"{len(files):,} of `{name}`", *(f"{score:.2%}" for score in scores)])
    return table(["Photos", "Accuracy", "With `fast`"], rows)
