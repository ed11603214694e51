"""Odd collections through every stage, in this process, so that many can be tried."""

import importlib

import numpy as np
import pytest
from PIL import Image

from pixgrove import open_project
from pixgrove.errors import UserError
from pixgrove.project.params_editing import apply_settings, checked_text, read_document
from pixgrove.project.parquet import read_table, skip_reason
from tests.pictures import stripes, write_classes
from tests.projects import REPOSITORY, Study

FEATURES = ["hog_bow", "cnn", "deepcluster", "pixels"]
ANALYSES = ["embed", "pca", "dendrogram", "kmeans_grid", "compare_classifiers"]

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture
def run(tmp_path, monkeypatch):
    def run():
        document = read_document(REPOSITORY / "params.yaml")
        settings = ["data.source=photos", f"features={FEATURES}", "cnn.epochs=2"]
        settings += ["deepcluster.epochs=2", "compare_classifiers.seeds=2"]
        apply_settings(document, settings)
        (tmp_path / "params.yaml").write_text(checked_text(document))
        (tmp_path / "pixgrove" / "project").mkdir(parents=True)
        (tmp_path / "dvc.yaml").touch()
        monkeypatch.chdir(tmp_path)
        steps = [
            (name,) for name in ("scan", "ingest", "train_cnn", "hog_bow", "deepcluster", "figures")
        ]
        steps += [(name, features) for features in FEATURES for name in ANALYSES]
        steps += [(name, "hog_bow") for name in ("groups", "audit", "leak_effect", "map")]
        for name, *arguments in [*steps, ("feature_figures", "cnn"), ("report",)]:
            importlib.import_module(f"stages.{name}").main(*arguments)
        for file in tmp_path.glob("data/embeddings/*"):
            if not skip_reason(file):
                assert np.isfinite(open_project(tmp_path).embeddings(file.stem)).all()
        return Study(tmp_path)

    return run


def test_without_labels_the_label_free_stages_run_and_the_others_say_why(tmp_path, run):
    write_classes(tmp_path / "photos", {".": 30})
    study = run()
    assert "no labels" in study.metrics("train_cnn")["skip_reason"]
    assert "no labels" in study.metrics("pixels/classifiers")["skip_reason"]
    for features in "hog_bow", "deepcluster", "pixels":
        assert study.metrics(f"{features}/pca")["variance_at_2"] > 0
        assert len(read_table(tmp_path / f"data/analysis/{features}/clusters.parquet")) == 30
    with pytest.raises(UserError, match="no classifier"):
        open_project(tmp_path).predict(tmp_path / "photos")


def test_one_image(tmp_path, run):
    write_classes(tmp_path / "photos", {"a": 1})
    assert "at least two images" in run().metrics("deepcluster")["skip_reason"]


def test_one_class(tmp_path, run):
    write_classes(tmp_path / "photos", {"a": 12})
    assert "two classes" in run().metrics("pixels/classifiers")["skip_reason"]


def test_five_images(tmp_path, run):
    write_classes(tmp_path / "photos", {"a": 3, "b": 2})
    assert 0 <= run().metrics("pixels/classifiers")["best"]["test_accuracy"] <= 1


def test_all_images_alike(tmp_path, run):
    for split, label, number in np.ndindex(3, 2, 3):
        folder = tmp_path / "photos" / ("train", "val", "test")[split] / str(label)
        folder.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (30, 30), "grey").save(folder / f"{number}.png")
    assert run().metrics("pixels/classifiers")["best"]["test_accuracy"] == 0.5


def test_a_class_of_one_a_class_only_in_test_and_some_images_without_labels(tmp_path, run):
    write_classes(tmp_path / "photos/train", {"a": 20, "b": 20, "lone": 1, ".": 4})
    write_classes(tmp_path / "photos/test", {"a": 2, "b": 2, "new": 1}, first_seed=50)
    stripes(0, 99, side=1).save(tmp_path / "photos/train/a/dot.png")
    study = run()
    assert study.metrics("ingest")["labelled"] == 47
    assert study.metrics("hog_bow/classifiers")["best"]["test_accuracy"] == 4 / 5
