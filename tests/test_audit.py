import io
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageEnhance, ImageFilter, ImageOps

from pixgrove.audit.alignment import pair_similarity
from pixgrove.audit.duplicates import conflicts, find_copies, leaks
from pixgrove.audit.leak_effect import leak_effect
from pixgrove.audit.outliers import find_outliers
from pixgrove.audit.quality import MEASURES, find_problems, measure
from pixgrove.audit.suspects import (
    absorbing_classes,
    out_of_fold,
    overlapping_classes,
    suspect_labels,
)
from pixgrove.images.idx import read_idx
from pixgrove.structure.neighbours import unit
from tests.pictures import blobs, labels_for, scene
from tests.projects import REPOSITORY

LEAST = 0.8


def recompressed(image):
    image.save(buffer := io.BytesIO(), "JPEG", quality=30)
    return Image.open(buffer)


EDITS = {
    "resized": lambda image: image.resize((96, 72)),
    "recompressed": recompressed,
    "cropped": lambda image: image.crop((8, 6, 152, 114)),
    "cropped at a corner": lambda image: image.crop((16, 12, 160, 120)),
    "mirrored": ImageOps.mirror,
    "brightened": lambda image: ImageEnhance.Brightness(image).enhance(1.3),
}


def square(image, side=64):
    return np.array(image.convert("L").resize((side, side)))


def manifest_of(count, **columns):
    names = [f"{row:03}" for row in range(count)]
    plain = {"path": names, "stored": names, "label": "a", "split": "train"}
    return pd.DataFrame(plain | {"width": 160, "height": 120} | columns)


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_copy_is_like_its_original(edit):
    for image in map(scene, range(10)):
        assert pair_similarity(square(EDITS[edit](image)), square(image)) > LEAST


def test_other_pictures_of_one_kind_are_no_copies():
    scenes = [square(scene(seed, layout=0)) for seed in range(20)]
    assert max(pair_similarity(scenes[0], other) for other in scenes[1:]) < 0.5
    pixels = read_idx(REPOSITORY / "data/sample/t10k-images-idx3-ubyte.gz", 3)
    codes = read_idx(REPOSITORY / "data/sample/t10k-labels-idx1-ubyte.gz", 1)
    trousers = [square(Image.fromarray(picture), 32) for picture in pixels[codes == 1][:40]]
    assert np.mean([pair_similarity(*pair) > LEAST for pair in combinations(trousers, 2)]) < 0.01


@pytest.mark.parametrize("seed", range(20))
def test_similarity_stays_in_range_for_degenerate_pictures(seed):
    generator = np.random.default_rng(seed)
    levels = generator.choice([0, 255, 128], (2, *generator.choice([1, 2, 32], 2)))
    first, second = (np.array(Image.fromarray(p.astype("u1")).resize((32, 32))) for p in levels)
    assert 0 <= pair_similarity(first, second) <= 1
    assert 0 <= pair_similarity(first, first) <= 1


def copies_among(images, manifest):
    squares = np.stack([square(image) for image in images])
    vectors = np.stack([square(image, 6).ravel() for image in images]).astype("f")
    return find_copies(manifest, unit(vectors - 100), squares, LEAST)


def test_the_training_copy_stays_and_the_others_are_leaks():
    images = [EDITS["resized"](scene(0)), scene(0), scene(0), scene(1), scene(1), scene(2)]
    manifest = manifest_of(
        6,
        stored=list("abbccd"),
        split=["train", "test", "val", "test", "train", "test"],
        label=["a", "a", "b", "a", None, "a"],
    )
    copies = copies_among(images, manifest)
    assert copies.originals(6).tolist() == [0, 0, 0, 3, 3, 5]
    assert sorted(leaks(manifest, copies)["row"]) == [1, 2]
    assert conflicts(manifest, copies)[["row", "other"]].to_numpy().tolist() == [[2, 0]]


def test_a_set_larger_than_the_list_of_candidates_keeps_one_image():
    edits = "cropped", "resized", "cropped at a corner"
    images = [
        EDITS[edit](scene(0)).point(lambda v, n=n: v + n) for edit in edits for n in range(14)
    ]
    assert len(set(copies_among(images, manifest_of(42)).originals(42))) == 1


def test_a_slow_pan_is_thinned_and_not_reduced_to_one_frame():
    wide = scene(0, (400, 120))
    frames = [wide.crop((left, 0, left + 160, 120)) for left in range(0, 240, 8)]
    copies = copies_among(frames, manifest_of(30))
    kept = copies.originals(30)
    assert 2 < len(set(kept)) < 20
    assert np.abs(kept - np.arange(30)).max() < 10
    assert (kept[kept] == kept).all()


def test_an_outlier_is_first_though_it_has_a_copy():
    vectors = unit(blobs(3, 40, 32, 0, apart=3)[0])
    vectors[[7, 8]] = unit(np.random.default_rng(1).normal(size=(1, 32)))
    squares = np.stack([square(scene(7 if seed == 8 else seed)) for seed in range(120)])
    found = find_outliers(
        manifest := manifest_of(120), find_copies(manifest, vectors, squares, LEAST)
    )
    assert set(found["path"][found["far"]]) == set(found["path"][:2]) == {"007", "008"}


def test_each_planted_fault_is_named_and_nothing_else():
    brightness = ImageEnhance.Brightness(scene(0))
    faults = {
        "blurred": scene(0).filter(ImageFilter.GaussianBlur(3)),
        "dark": brightness.enhance(0.2),
        "blown out": brightness.enhance(3),
        "blank": Image.new("L", (160, 120), 128),
        "tiny": scene(0).resize((20, 15)),
        "odd shape": scene(0, (600, 60)),
    }
    images = [*faults.values(), *map(scene, range(30))]
    measures = pd.DataFrame([measure(np.array(i.convert("L"))) for i in images], columns=MEASURES)
    width, height = np.array([image.size for image in images]).T
    found = find_problems(manifest_of(36, width=width, height=height), measures)
    assert found.sort_values("path")["problem"].tolist() == list(faults)
    assert found["score"].is_monotonic_decreasing


def test_changed_labels_rank_first_with_their_true_class():
    vectors, truth = blobs(10, 40, 32, 0)
    codes = truth.copy()
    codes[:20] = (codes[:20] + 3) % 10
    labels = labels_for(codes)
    found = suspect_labels(
        out_of_fold(vectors, labels, np.arange(400), 0), labels, pd.Series(range(400))
    )
    assert sorted(found["path"][:20]) == list(range(20))
    assert found["suggested"][:20].tolist() == [f"class {c}" for c in truth[found["path"][:20]]]


def test_a_wrong_label_cannot_hide_behind_its_copies():
    vectors, codes = blobs(4, 30, 200, 0, apart=0.4)
    vectors[:8], codes[:8] = vectors[0], (codes[0] + 1) % 4
    originals = np.r_[np.zeros(8, int), np.arange(8, 120)]
    opinions = out_of_fold(vectors, labels_for(codes), originals, 0)
    assert (opinions.suggested[:8] != codes[:8]).all()


def test_twin_classes_overlap_and_a_catch_all_absorbs():
    vectors, codes = blobs(20, 30, 48, 0, apart=1.5)
    generator = np.random.default_rng(0)
    twins = codes < 2
    vectors[twins] = 2 + generator.normal(size=(60, 48))
    vague = (codes == 19) | (~twins & (generator.random(600) < 0.1))
    vectors[vague] = -1 + generator.normal(size=(vague.sum(), 48))
    opinions = out_of_fold(vectors, labels := labels_for(codes), np.arange(600), 0)
    assert overlapping_classes(opinions, labels).iloc[0, :2].tolist() == ["class 0", "class 1"]
    assert absorbing_classes(opinions, labels)["class"].tolist() == ["class 19"]


def test_accuracy_without_leaks():
    predictions = pd.DataFrame({"path": list("abcd"), "actual": "x", "predicted": list("xxxy")})
    found = leak_effect(predictions, pd.DataFrame({"path": list("abz")}))
    assert list(found.values()) == [2, 0.75, 0.5]
