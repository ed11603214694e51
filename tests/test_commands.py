import io
import shutil

import pandas as pd
import pytest
from PIL import Image

from pixgrove import open_project
from pixgrove.errors import UserError
from pixgrove.project.exporting import export
from tests.pictures import stripes, write_classes


def table(done):
    return pd.read_csv(io.StringIO(done.stdout), dtype={"label": str})


def test_predict_labels_a_folder_and_names_what_it_cannot_read(finished, tmp_path):
    write_classes(tmp_path, {"a": 1, "b": 1, "c": 1}, first_seed=90)
    (tmp_path / "empty.jpg").touch()
    done = finished.pixgrove("predict", tmp_path, ok=False)
    assert list(table(done)) == ["path", "label", "confidence"]
    assert table(done)["label"].tolist() == ["red $tripes$", "'=1+1", "007"]
    assert "empty.jpg: empty file" in done.stderr


def test_similar_finds_an_edited_copy_first(finished, tmp_path):
    Image.open(finished.root / "photos/007/2-5.jpg").save(tmp_path / "copy.png")
    found = table(finished.pixgrove("similar", tmp_path / "copy.png", "-k", 4))
    assert found["path"][0] == "007/2-5.jpg"
    assert found["label"].tolist() == ["007"] * 4
    assert found["similarity"].is_monotonic_decreasing
    assert open_project(finished.root).similar("007/2-5.jpg", 4)["path"].equals(found["path"])


@pytest.mark.parametrize(
    "words", [("predict", "none.jpg"), ("similar", "none.jpg"), ("export", "photos/in")]
)
def test_a_failure_is_one_line_and_a_non_zero_status(finished, words):
    done = finished.pixgrove(*words, ok=False)
    assert len(done.said.splitlines()) == 1
    assert words[1] in done.stderr


@pytest.mark.parametrize("by", ["label", "group", "macro"])
def test_export_writes_every_image_once(finished, tmp_path, by):
    finished.pixgrove("export", tmp_path / "out", "--by", by)
    originals = sorted(file.resolve() for file in finished.root.glob("photos/*/*"))
    assert sorted(file.resolve() for file in tmp_path.glob("out/*/*")) == originals
    assert len(list(tmp_path.glob("out/*"))) > 1
    with pytest.raises(UserError, match="not an empty folder"):
        export(open_project(finished.root), tmp_path / "out", by, None, copy=True)


def test_export_keeps_labels_inside_its_folder_and_equal_names_apart(study, tmp_path):
    shutil.rmtree(study.root / "photos")
    for seed, folder in enumerate("abc"):
        (study.root / "photos" / folder).mkdir(parents=True)
        stripes(0, seed).save(study.root / "photos" / folder / "1.jpg")
    (study.root / "t.csv").write_text("path,label\na/1,../up\nb/1,../up\n")
    study.edit("params.yaml", "labels: null", "labels: t.csv")
    study.stage("scan")
    assert "1 files have no row" in study.stage("ingest").said
    export(open_project(study.root), tmp_path / "out", "label", None, copy=True)
    written = sorted(str(file.relative_to(tmp_path)) for file in tmp_path.glob("out/*/*"))
    assert written == ["out/_._up/1-2.jpg", "out/_._up/1.jpg", "out/unsorted/1.jpg"]


def test_inside_a_project_its_own_code_runs(study):
    study.edit("pixgrove/project/new_images.py", "There is no", "This copy finds no")
    assert "This copy finds no" in study.pixgrove("predict", "none.jpg", ok=False).said


def test_a_half_finished_run_is_not_trusted(study):
    study.edit("pixgrove/features/pretrained/backbones.py", "VIT_SIZES = (112,", "VIT_SIZES = (96,")
    study.stage("scan")
    with pytest.raises(UserError, match="Run `pixgrove run`"):
        open_project(study.root).predict(study.root / "photos")
