import os
import shutil

import numpy as np
import pytest

from pixgrove.errors import UserError
from pixgrove.images.ingest import ingest
from pixgrove.images.inventory import take_inventory
from pixgrove.images.store import ImageStore
from tests.pictures import idx_bytes, stripes, write_classes


@pytest.fixture
def run(tmp_path, cache):
    def run(labels=None, inventory=None):
        shutil.rmtree(tmp_path / "store", ignore_errors=True)
        (tmp_path / "store").mkdir()
        inventory = inventory or take_inventory(tmp_path / "photos", cache)
        return ingest(tmp_path / "photos", inventory, labels, tmp_path / "store", cache, 0)

    return run


def test_odd_names_are_kept_and_bad_files_listed(tmp_path, run):
    names = ['a, "b"', "$x$ 'y'", "猫", "الكلب"]
    write_classes(photos := tmp_path / "photos", dict.fromkeys(names, 2))
    (photos / "empty class").mkdir()
    (photos / "猫" / "cut.jpg").write_bytes((photos / "猫" / "2-0.jpg").read_bytes()[:900])
    stripes(2, 9).save(photos / "猫" / os.fsdecode(b"caf\xe9.jpg"))
    result = run()
    assert sorted(set(result.manifest["label"])) == sorted(names)
    assert "猫/caf\\xe9.jpg" in set(result.manifest["path"])
    assert list(result.skipped["path"]) == ["猫/cut.jpg"]
    assert result.layout == "class folders"


def test_the_store_gives_each_row_its_own_image(tmp_path, run):
    write_classes(tmp_path / "photos", {"a": 2, "b": 2})
    images = ImageStore(tmp_path / "store", run().manifest).read_all(100, 3)
    originals = np.stack([stripes(kind, seed) for kind in (0, 1) for seed in (0, 1)])
    assert np.abs(images - originals.astype(float)).mean(axis=(1, 2, 3)).max() < 9


def test_only_new_images_are_decoded(tmp_path, run):
    write_classes(tmp_path / "photos", {"a": 5, "b": 5})
    assert run().decoded == 10
    write_classes(tmp_path / "photos", {"a": 1}, first_seed=5)
    (tmp_path / "photos" / "b").rename(tmp_path / "photos" / "c")
    assert run().decoded == 1


def test_a_file_that_changes_after_the_scan_is_not_cached_under_its_old_hash(tmp_path, cache, run):
    write_classes(tmp_path / "photos", {"a": 1})
    inventory = take_inventory(tmp_path / "photos", cache)
    stripes(1, 1).save(tmp_path / "photos" / "a" / "0-0.jpg")
    with pytest.raises(UserError, match="changed"):
        run(inventory=inventory)


def test_a_table_replaces_the_folders_labels(tmp_path, run):
    write_classes(tmp_path / "photos", {"a": 2, "b": 1})
    (tmp_path / "t.csv").write_text("file,label,split\n0-0,NA,test\n1-0,007,val\n")
    manifest = run(tmp_path / "t.csv").manifest
    assert manifest["label"].fillna("none").tolist() == ["NA", "none", "007"]
    assert manifest["split"].tolist() == ["test", "train", "val"]


def test_idx_pixels_are_stored_exactly(tmp_path, run):
    pixels = np.random.default_rng(0).integers(0, 256, (6, 5, 5))
    (tmp_path / "photos").mkdir()
    (tmp_path / "photos" / "train-images-idx3-ubyte.gz").write_bytes(idx_bytes(pixels))
    assert (ImageStore(tmp_path / "store", run().manifest).read_all(5, 1)[..., 0] == pixels).all()
