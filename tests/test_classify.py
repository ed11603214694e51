import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from pixgrove.classify.comparison import compare
from pixgrove.classify.fitting import fit_classifier
from pixgrove.classify.folds import stratified_folds
from pixgrove.classify.forest import fit_forest, forest_votes
from pixgrove.classify.params import KnnParams, LogisticParams, SvmParams
from pixgrove.classify.predicting import class_scores, predict, probabilities
from pixgrove.classify.resampling import resample, subsample
from pixgrove.classify.scores import interval, summary
from pixgrove.classify.significance import corrected_p, holm
from tests.pictures import blobs, changed, labels_for

TRAIN = np.arange(400)


def task(classes, seed=0):
    """Overlapping classes of unequal size in correlated features, scaled as a classifier would."""
    vectors, codes = blobs(classes + 1, 1200 // (classes + 1), 12, seed, apart=0.6)
    vectors = vectors @ (np.eye(12, dtype="f") + 0.4)
    return vectors, codes % classes, StandardScaler().fit(vectors[TRAIN]).transform(vectors)


@pytest.mark.parametrize("classes", [2, 5, 30])
@pytest.mark.parametrize(("c", "balanced"), [(0.01, False), (0.1, True), (1, False)])
def test_logistic_regression_reaches_scikit_learns_optimum(classes, c, balanced):
    vectors, codes, scaled = task(classes)
    params = LogisticParams(kind="logistic", c=c, balanced=balanced, max_images=999)
    found = probabilities(
        class_scores(fit_classifier(params, vectors, codes, TRAIN, 0), vectors), 1
    )
    weights = "balanced" if balanced else None
    reference = LogisticRegression(alpha=1 / c, class_weight=weights, tol=1e-8, max_iter=5000)
    expected = reference.fit(scaled[TRAIN], codes[TRAIN]).predict_proba(scaled)
    assert np.abs(found - expected).max() < 0.02


@pytest.mark.parametrize("classes", [2, 3, 12])
@pytest.mark.parametrize("team_rows", [2000, 100])
def test_svm_margins_equal_scikit_learns(classes, team_rows, monkeypatch):
    monkeypatch.setattr("pixgrove.classify.svm.TEAM_ROWS", team_rows)
    vectors, codes, scaled = task(classes)
    model = fit_classifier(SvmParams(kind="svm", c=3, max_images=999), vectors, codes, TRAIN, 0)
    reference = SVC(C=3, decision_function_shape="ovo").fit(scaled[TRAIN], codes[TRAIN])
    pairs = reference.decision_function(scaled).reshape(len(scaled), -1) * (
        -1 if classes == 2 else 1
    )
    duels = np.full((len(scaled), classes, classes), np.inf)
    first, second = np.triu_indices(classes, 1)
    duels[:, first, second], duels[:, second, first] = pairs, -pairs
    np.testing.assert_allclose(class_scores(model, vectors), duels.min(axis=2), atol=0.01)


@pytest.mark.parametrize("seed", range(20))
def test_a_trees_first_split_is_the_best_by_gini(seed):
    generator = np.random.default_rng(seed)
    values, codes = generator.permutation(40).astype("f"), np.sort(generator.integers(4, size=40))
    drawn = np.random.default_rng(seed).spawn(1)[0].integers(0, 40, 40)

    def impurity(threshold):
        sides = codes[drawn][values[drawn] <= threshold], codes[drawn][values[drawn] > threshold]
        return sum(len(s) - (np.bincount(s) ** 2).sum() / len(s) for s in sides if len(s))

    threshold = fit_forest(values[:, None], codes, 1, seed)["threshold"][0]
    assert impurity(threshold) == pytest.approx(min(map(impurity, range(40))))


@pytest.mark.parametrize("classes", [2, 20])
def test_the_forest_is_as_accurate_as_scikit_learns(classes):
    vectors, codes = blobs(classes, 4000 // classes, 25, seed=0, apart=0.5)
    votes = forest_votes(fit_forest(vectors[:1500], codes[:1500], 100, 0), vectors, classes)
    reference = RandomForestClassifier(random_state=0).fit(vectors[:1500], codes[:1500])
    right = votes.argmax(axis=1) == codes
    assert right[:1500].all()
    assert right[1500:].mean() == pytest.approx(
        reference.score(vectors[1500:], codes[1500:]), abs=0.02
    )


def test_knn_equals_scikit_learns():
    vectors, codes, scaled = task(2)
    model = fit_classifier(
        KnnParams(kind="knn", neighbours=7, max_images=999), vectors, codes, TRAIN, 0
    )
    reference = KNeighborsClassifier(7, metric="cosine").fit(scaled[TRAIN], codes[TRAIN])
    assert (predict(model, vectors) == reference.predict(scaled)).all()


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
def test_scores_equal_scikit_learns():
    generator = np.random.default_rng(0)
    truth, predicted = generator.integers(0, 5, 200), generator.integers(1, 7, 200)
    assert summary(truth, predicted, list("abcdefgh")) == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(truth, predicted),
            "balanced_accuracy": metrics.balanced_accuracy_score(truth, predicted),
            "macro_precision": metrics.precision_score(
                truth, predicted, average="macro", zero_division=0
            ),
            "macro_f1": metrics.f1_score(truth, predicted, average="macro"),
            "weighted_f1": metrics.f1_score(truth, predicted, average="weighted"),
        }
    )
    assert interval(0.9, 50) == pytest.approx(
        stats.binomtest(45, 50).proportion_ci(method="wilson")
    )


def test_the_t_test_equals_scipys_and_is_wider_for_overlapping_splits():
    differences = np.random.default_rng(0).normal(0.01, 0.01, 10)
    plain = stats.ttest_1samp(differences, 0)
    assert corrected_p(differences, 0) == pytest.approx(plain.pvalue)
    assert corrected_p(differences, 0.25) == pytest.approx(
        2 * stats.t.sf(plain.statistic / 3.5**0.5, 9)
    )
    assert holm(np.array([0.04, 0.01, 0.03])) == pytest.approx([0.06, 0.03, 0.06])


@pytest.mark.parametrize("seed", range(5))
def test_folds_partition_the_rows_evenly_and_keep_twins_together(seed):
    codes, rows = np.random.default_rng(seed).integers(7, size=300), np.arange(50, 300)
    folds = stratified_folds(rows, codes, np.arange(300), 5, [seed])
    assert sorted(np.concatenate(folds)) == list(rows)
    assert np.ptp([np.bincount(codes[fold], minlength=7) for fold in folds], axis=0).max() <= 1
    folds = stratified_folds(rows, codes, np.arange(300) // 2, 5, [seed])
    assert all(set(fold) == set(fold ^ 1) for fold in folds)


def test_features_trained_on_the_labels_are_scored_on_validation_only():
    labels = labels_for(blobs(3, 200, 2, 0)[1])
    rows, scored = subsample(labels, 100, supervised=True, seed=0)
    assert len(rows) == 100
    assert set(labels.splits[scored]) == {"val"}


@pytest.mark.parametrize("classes", [2, 4])
def test_nothing_is_fitted_or_chosen_on_the_test_split(defaults, classes):
    vectors, codes = blobs(classes, 50, 10, seed=0, apart=1.5)
    labels, params = labels_for(codes), changed(defaults.compare_classifiers, seeds=3)
    spoilt = vectors.copy()
    spoilt[labels.rows("test")] *= -3
    honest, other = (compare(v, labels, params, 0) for v in (vectors, spoilt))
    assert honest.scores["test_accuracy"].min() > 0.85 > other.scores["test_accuracy"].max()
    assert honest.model.facts == other.model.facts
    np.testing.assert_equal(honest.model.arrays, other.model.arrays)
    runs = [resample(v, labels, False, params, 0) for v in (vectors, spoilt)]
    pd.testing.assert_frame_equal(runs[0].runs, runs[1].runs)
    assert len(runs[0].tests) == 3
