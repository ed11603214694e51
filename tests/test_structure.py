import numpy as np
import pytest
from scipy.cluster import hierarchy
from sklearn.datasets import make_circles
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

from pixgrove.structure.agreement import agreement, matched_accuracy
from pixgrove.structure.grid import cluster_grid, score_grid, variance_curve
from pixgrove.structure.levels import macro_codes
from pixgrove.structure.neighbours import nearest
from pixgrove.structure.pca import fit_pca
from pixgrove.structure.scaling import standardised
from pixgrove.structure.spectral import spectral_clusters
from pixgrove.structure.ward import cut_tree, grow_tree, members, tree_tables
from tests.pictures import blobs, labels_for


@pytest.mark.parametrize("seed", range(8))
def test_neighbours_equal_scikit_learns(seed):
    generator = np.random.default_rng(seed)
    count, width, k = generator.integers([20, 1, 1], [2500, 50, 20])
    items, queries = (generator.normal(50, 1, (n, width)).astype(np.float32) for n in (count, 300))
    expected = NearestNeighbors(n_neighbors=k).fit(items.astype(float)).kneighbors(queries)[0]
    found = np.linalg.norm(queries[:, None] - items[nearest(queries, items, k)], axis=2)
    np.testing.assert_allclose(found, expected, atol=1e-3)


@pytest.mark.parametrize("shape", [(300, 20), (20, 300)])
def test_pca_equals_scikit_learns(shape):
    vectors = np.random.default_rng(0).normal(3, np.linspace(1, 5, shape[1]), shape).astype("f")
    vectors[:, 0] = 7
    expected = PCA(8, svd_solver="full").fit(scaled := StandardScaler().fit_transform(vectors))
    found = fit_pca(standardised(vectors), 8)
    np.testing.assert_allclose(found.explained(), expected.explained_variance_ratio_.cumsum(), 1e-4)
    np.testing.assert_allclose(found.project(scaled), expected.transform(scaled), atol=2e-3)


@pytest.fixture
def families():
    """20 classes, in 5 families of 4."""
    vectors, codes = blobs(20, 25, 16, seed=0, apart=2)
    return vectors + np.random.default_rng(1).normal(0, 20, (5, 16)).astype("f")[codes // 4], codes


def test_the_tree_equals_scipys_and_finds_the_planted_families(families, defaults):
    vectors, codes = families
    labels = labels_for(codes)
    tree = grow_tree(vectors, labels)
    rows = labels.splits != "test"
    scaled = StandardScaler().fit_transform(vectors[rows])
    expected = hierarchy.ward([scaled[codes[rows] == code].mean(axis=0) for code in range(20)])
    np.testing.assert_allclose(tree.linkage, expected, rtol=1e-4)

    levels = cut_tree(tree, defaults.dendrogram)
    assert list(levels)[1:] == ["5 groups", "10 groups", "15 groups", "50% height", "30% height"]
    assert adjusted_rand_score(macro_codes(levels, labels)["5 groups"], codes // 4) == 1
    assert members(levels).groupby("level")["classes"].sum().eq(20).all()
    linkage = tree_tables(tree)["linkage"].to_numpy(float)
    assert hierarchy.leaves_list(linkage).tolist() == list(range(20))


def test_the_tree_does_not_see_the_test_split(families):
    vectors, codes = families
    labels = labels_for(codes)
    spoilt = np.where((labels.splits == "test")[:, None], np.nan, vectors)
    assert (grow_tree(spoilt, labels).linkage == grow_tree(vectors, labels).linkage).all()


def test_agreement_on_a_worked_example():
    classes, clusters = np.array([0, 0, 0, 0, 1, 1]), np.array([0, 0, 1, 1, 2, 2])
    assert agreement(classes, clusters)["purity"] == 1
    assert matched_accuracy(classes, clusters) == 4 / 6


def test_the_grid_adapts_to_few_images_and_beats_random_assignment(defaults):
    vectors, codes = blobs(3, 20, 8, seed=0, apart=8)
    grid = cluster_grid(vectors, 3, defaults.kmeans_grid, 0)
    assert list(grid) == [3, 10, 20]
    scores = score_grid(grid, {"classes": codes}, 0).set_index("k")
    assert scores.loc[3, "ari"] == 1
    assert abs(scores.loc[3, "random_ari"]) < 0.1
    curve = variance_curve(vectors, defaults.kmeans_grid, 0)
    assert curve["k"].tolist() == list(range(1, 31))
    assert curve["within_cluster_variance"][0] == pytest.approx(vectors.var(axis=0).sum(), 1e-4)


def test_spectral_clustering_separates_rings():
    points, codes = make_circles(600, factor=0.4, noise=0.03, random_state=0)
    # Lifted to either side of the origin, so that directions keep the rings' shape.
    lifted = np.column_stack([points, np.full(600, 3)]).astype("f")
    found = spectral_clusters(np.concatenate([lifted, -lifted]), 4, 0)
    assert matched_accuracy(np.concatenate([codes, codes + 2]), found) == 1
