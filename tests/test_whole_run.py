"""Every feature set through the whole pipeline, with no network."""

import io

import numpy as np
import pandas as pd
import pytest

from pixgrove import open_project
from pixgrove.features.pretrained.weights import weights_file
from tests.projects import stages_run

FEATURES = ["pretrained", "cnn", "hog_bow", "deepcluster", "pixels"]
OF_THE_FIRST = {"groups", "audit", "leak_effect", "map", "report"}
# Loaded by every Python of the run. It notes and blocks any look-up or connection.
WATCH = """
import pathlib, sys
log = pathlib.Path(__file__).with_name("log")
def watch(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.connect", "socket.sendto"):
        print("network", arguments, file=log.open("a"), flush=True)
        raise OSError("no network")
sys.addaudithook(watch)
print("watching", file=log.open("a"), flush=True)
"""


@pytest.fixture(scope="module")
def whole(finished, defaults, tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    (folder / "sitecustomize.py").write_text(WATCH)
    study = finished.copy(folder / "study")
    settings = [f"features={FEATURES}", "cnn.epochs=10", "deepcluster.epochs=2"]
    settings += ["pretrained.model=vit_small_patch14_dinov2.lvd142m", "pretrained.weights=null"]
    weights_file(defaults.pretrained, folder)  # so that they are at hand
    study.pixgrove("run", *(f"-S{setting}" for setting in settings), PYTHONPATH=str(folder))
    return study


def test_a_whole_run_opens_no_connection(whole):
    log = (whole.root.parent / "log").read_text().splitlines()
    assert set(log) == {"watching"}
    assert len(log) > 30


@pytest.mark.parametrize("features", FEATURES)
def test_each_feature_set_separates_the_planted_classes(whole, features):
    assert whole.metrics(f"{features}/classifiers")["best"]["test_accuracy"] > 0.75
    assert whole.metrics(f"{features}/kmeans")["supervised"] == (features == "cnn")
    assert (whole.root / f"plots/{features}/figures/confusion_matrix.png").stat().st_size > 5000


@pytest.mark.parametrize("features", FEATURES)
def test_a_new_file_is_embedded_exactly_as_the_pipeline_embeds_it(whole, features):
    project = open_project(whole.root)
    files = [whole.root / "photos" / path for path in project.manifest["path"][[41, 3]]]
    np.testing.assert_allclose(
        project.embed(files, features), project.embeddings(features)[[41, 3]], atol=1e-5
    )


def test_predict_gives_the_reported_predictions(whole):
    best = max(
        FEATURES, key=lambda name: whole.metrics(f"{name}/classifiers")["best"]["val_accuracy"]
    )
    reported = pd.read_csv(whole.root / f"plots/{best}/classifiers/test_predictions.csv", dtype=str)
    files = ["photos/" + path.removeprefix("'") for path in reported["path"]]
    found = pd.read_csv(io.StringIO(whole.pixgrove("predict", *files).stdout), dtype={"label": str})
    assert found["label"].tolist() == reported["predicted"].tolist()
    assert (found["label"] == reported["actual"]).mean() == pytest.approx(
        whole.metrics(f"{best}/classifiers")["best"]["test_accuracy"], abs=1e-5
    )
    assert found["confidence"].between(1 / 3, 1).all()


def test_dropping_a_feature_set_retrains_no_other(whole, tmp_path):
    done = whole.copy(tmp_path / "study").pixgrove("run", "-S", "features=[cnn, deepcluster]")
    assert stages_run(done) <= {"scan", "hog_bow", "figures"} | OF_THE_FIRST
