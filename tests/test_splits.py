import numpy as np
import pandas as pd
import pytest

from pixgrove.images.splits import assign_splits
from pixgrove.labels import Labels, capped


def collection(labels, splits=None, seed=0):
    names = [f"{seed}-{number}" for number in range(len(labels))]
    return pd.DataFrame(
        {"label": labels, "split": splits, "hash": names, "stored": names}, dtype="str"
    )


def random_labels(count, classes, seed):
    return list(np.random.default_rng(seed).integers(classes, size=count).astype(str))


@pytest.mark.parametrize("seed", range(5))
def test_each_class_is_cut_70_15_15_whatever_the_order(seed):
    images = collection(random_labels(2000, 7, seed) + [None] * 100)
    splits = assign_splits(images, seed)
    for _, own in splits.groupby(images["label"]):
        assert abs((own == "test").sum() - 0.15 * len(own)) <= 0.5
        assert abs((own == "val").sum() - 0.15 * len(own)) <= 0.5
    assert set(splits[2000:]) == {"train"}
    assert assign_splits(images[::-1], seed).sort_index().equals(splits)
    assert not assign_splits(images, seed + 1).equals(splits)


@pytest.mark.parametrize("classes", [2, 257])
@pytest.mark.parametrize("seed", range(4))
def test_one_percent_more_images_move_under_one_percent(classes, seed):
    images = collection(random_labels(7070, classes, seed), seed=seed)
    moved = assign_splits(images, 0)[:7000] != assign_splits(images[:7000], 0)
    assert moved.mean() < 0.01


@pytest.mark.parametrize("given", [None, "train"])
def test_identical_images_stay_together_even_across_classes(given):
    images = collection(random_labels(600, 3, 0), given)
    images["stored"] = [str(number % 200) for number in range(600)]
    splits = assign_splits(images, 0)
    assert splits.groupby(images["stored"]).nunique().max() == 1
    assert splits.nunique() == 3


def test_given_splits_are_kept_and_validation_comes_out_of_train():
    splits = assign_splits(collection(["a"] * 120, ["train"] * 100 + ["test"] * 20), 0)
    assert splits[:100].value_counts().to_dict() == {"train": 85, "val": 15}
    assert set(splits[100:]) == {"test"}


def test_a_test_folder_without_labels_does_not_leave_nothing_to_score():
    images = collection(["a"] * 100 + [None] * 20, ["train"] * 100 + ["test"] * 20)
    assert assign_splits(images, 0)[:100].value_counts()["test"] == 15


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_a_tiny_class_always_has_a_training_image(size):
    assert "train" in set(assign_splits(collection(["a"] * size), 0))


def test_numeric_class_names_sort_naturally():
    labels = Labels.of(collection(["10", "2", None, "1"], "train"))
    assert labels.classes == ["1", "2", "10"]
    assert labels.codes.tolist() == [2, 1, -1, 0]


def test_a_capped_sample_keeps_each_classs_share_and_the_rare_ones():
    codes = np.repeat([0, 1, 2], [6000, 3000, 1])
    assert np.bincount(codes[capped(np.arange(9001), 91, 0, codes)]).tolist() == [60, 30, 1]


def test_a_copy_of_a_validation_image_never_becomes_a_test_image():
    images = collection(["a"] * 150, ["train"] * 100 + ["val"] * 50)
    images["stored"] = [str(number % 100) for number in range(150)]
    splits = assign_splits(images, 0)
    assert set(splits[:50]) == {"train"}
    assert "test" in set(splits[50:100])
