"""The default comparison of classifiers, beside scikit-learn on the same rows and folds."""

import warnings
from typing import Any

import numpy as np

from benchmarks.inputs import planted
from benchmarks.race import Track, race, race_table
from pixgrove.classify.comparison import compare
from pixgrove.classify.fitting import rows_used
from pixgrove.classify.params import ClassifierParams, CompareParams
from pixgrove.classify.resampling import resample, resampled_splits
from pixgrove.labels import Labels, capped
from pixgrove.project.all_params import load_all_params

SHAPE = 25_000, 256, 233


def plain_fit(
    params: ClassifierParams, vectors: np.ndarray, codes: np.ndarray, rows: np.ndarray
) -> Any:
    from sklearn import decomposition, ensemble, linear_model, neighbors, neural_network, svm
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    warnings.simplefilter("ignore")
    match params.kind:
        case "logistic":
            weights = "balanced" if params.balanced else None
            steps = [decomposition.PCA(params.components)] if params.components else []
            steps += [linear_model.LogisticRegression(alpha=1 / params.c, class_weight=weights)]
        case "svm":
            steps = [svm.SVC(C=params.c, cache_size=2000)]
        case "forest":
            steps = [ensemble.RandomForestClassifier(params.trees, n_jobs=-1, random_state=0)]
        case "knn":
            steps = [neighbors.KNeighborsClassifier(params.neighbours, metric="cosine", n_jobs=-1)]
        case "mlp":
            options = {"alpha": 0.01, "batch_size": 256, "max_iter": params.epochs}
            steps = [neural_network.MLPClassifier(params.hidden, random_state=0, **options)]
    rows = rows_used(params, rows, codes, 0)
    return make_pipeline(StandardScaler(), *steps).fit(vectors[rows], codes[rows])


def plain_comparison(
    track: Track, vectors: np.ndarray, labels: Labels, params: CompareParams
) -> dict[str, float]:
    """Each classifier's test accuracy."""
    codes = labels.codes
    train, val, test = (labels.rows(split) for split in ("train", "val", "test"))
    scores = {}
    for name, classifier in params.classifiers.items():
        model = plain_fit(classifier, vectors, codes, train)
        parts = capped(train, params.train_score_max_images, 0), val, test
        scores[name] = [model.score(vectors[rows], codes[rows]) for rows in parts]
    best = params.classifiers[max(scores, key=lambda name: scores[name][1])]
    plain_fit(best, vectors, codes, np.union1d(train, val)).predict(vectors[test])
    for split in track.sampled(resampled_splits(vectors, labels, False, params, 0)[0], 2):
        for name in params.resampled:
            model = plain_fit(params.classifiers[name], vectors, codes, split.train)
            model.predict(vectors[split.held])
    return {name: accuracies[2] for name, accuracies in scores.items()}


def listed(accuracies: dict[str, float]) -> str:
    return ", ".join(f"{name} {100 * value:.1f}" for name, value in accuracies.items())


def plain(track: Track) -> str:
    vectors, labels = planted(*SHAPE)
    with track.timed():
        return listed(
            plain_comparison(track, vectors, labels, load_all_params().compare_classifiers)
        )


def ours(track: Track) -> str:
    (vectors, labels), params = planted(*SHAPE), load_all_params().compare_classifiers
    with track.timed():
        found = compare(vectors, labels, params, 0)
        resample(vectors, labels, False, params, 0)
    return listed(found.scores["test_accuracy"].to_dict())


def run(track: Track) -> str:
    contenders = {"scikit-learn": (plain,), "pixgrove": (ours,)}
    return race_table(race(track, "25,000 x 256, 233 classes", contenders))
