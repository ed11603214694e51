import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score, silhouette_score

from pixgrove.structure import groups as module
from pixgrove.structure.agreement import matched_accuracy
from pixgrove.structure.group_tables import describe_groups
from pixgrove.structure.groups import find_groups, silhouette
from pixgrove.structure.merging import joined, merge_order
from pixgrove.structure.neighbours import unit
from tests.pictures import blobs


@pytest.mark.parametrize("seed", range(6))
def test_merges_of_weighted_points_are_scipys_of_the_repeated_points(seed):
    generator = np.random.default_rng(seed)
    centres, sizes = generator.normal(size=(60, 5)).astype("f"), generator.integers(1, 9, 60)
    linkage = hierarchy.linkage(centres.repeat(sizes, axis=0), "ward")
    merges = merge_order(centres, sizes, 1)
    for k in 2, 7, 30:
        found = joined(60, merges[: 60 - k]).repeat(sizes)
        assert adjusted_rand_score(hierarchy.fcluster(linkage, k, "maxclust"), found) == 1


@pytest.mark.parametrize("seed", range(3))
def test_the_silhouette_is_scikit_learns(seed):
    vectors, codes = blobs(5, 20, 8, seed)
    codes[0] = 5
    expected = silhouette_score(vectors, codes, metric="cosine")
    assert silhouette(unit(vectors), codes) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("classes", "each"), [(2, 100), (5, 60), (500, 12)])
def test_planted_groups_are_found_with_and_without_their_number(classes, each):
    vectors, codes = blobs(classes, each, 96, 0)
    assert matched_accuracy(codes, find_groups(vectors, classes, 0).assignments) > 0.99
    assert matched_accuracy(codes, find_groups(vectors, None, 0).assignments) > 0.9


def test_large_groups_stay_whole_beside_small_ones():
    vectors, codes = blobs(8, 800, 64, 0, apart=0.9)
    kept = (codes < 2) | (np.arange(len(codes)) < 100)
    assert matched_accuracy(codes[kept], find_groups(vectors[kept], 8, 0).assignments) > 0.98


def test_images_beyond_the_sample_join_the_groups(monkeypatch):
    monkeypatch.setattr(module, "SAMPLE_IMAGES", 200)
    vectors, codes = blobs(4, 300, 32, 0)
    assert matched_accuracy(codes, find_groups(vectors, 4, 0).assignments) > 0.99


@pytest.mark.parametrize("count", [1, 2, 3, 40])
@pytest.mark.parametrize("k", [None, 1, 50])
def test_identical_or_few_images_give_valid_groups(count, k):
    for vectors in np.ones((count, 4), "f"), blobs(1, count, 4, 0)[0]:
        images = pd.DataFrame({"path": map(str, range(count)), "label": None}, dtype="str")
        members, tables = describe_groups(find_groups(vectors, k, 0), images)
        assert set(members["group"]) == set(range(1, len(tables["linkage"]) + 2))
        assert tables["summary"]["images"].sum() == count


def test_like_groups_get_near_numbers_and_name_their_commonest_label():
    vectors, codes = blobs(4, 30, 32, 0)
    vectors += 3 * (codes % 2)[:, None].astype("f")
    images = pd.DataFrame({"path": map(str, range(120)), "label": codes.astype(str)})
    summary = describe_groups(find_groups(vectors, 4, 0), images)[1]["summary"]
    assert set(summary["commonest_label"][:2]) in ({"0", "2"}, {"1", "3"})
    assert (summary["share"] == 1).all()
