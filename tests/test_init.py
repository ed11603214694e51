import json
import os
import sys

import pytest

from pixgrove.cache import file_digest
from pixgrove.errors import UserError
from pixgrove.project.all_params import load_all_params
from pixgrove.project.creating import create_project
from tests.pictures import write_classes
from tests.projects import REPOSITORY, Study, call


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    "name", ["params.yaml", "dvc.yaml", "stages/pca.py", "plots/figures/a.png"]
)
def test_init_stops_before_it_would_overwrite_a_users_file(tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(UserError, match="overwritten"):
        create_project(tmp_path, None, None, None)
    assert contents(tmp_path) == {tmp_path / name: b"mine"}


def test_init_leaves_the_users_other_files_alone(tmp_path):
    for name in "README.md", ".gitignore", "requirements.txt":
        (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    create_project(tmp_path, None, None, None)
    assert contents(tmp_path).items() > before.items()


def test_init_again_upgrades_the_code_and_keeps_params_and_edits(tmp_path):
    study = Study.create(tmp_path / "study", "--source", "mnist")
    study.edit("params.yaml", "seed: 0", "seed: 5")
    study.edit("params.yaml", "  folds: 5\n", "")
    study.edit("pixgrove/report/style.py", "#0077bb", "#000000")
    record = json.loads((study.root / ".pixgrove.json").read_text())
    for name in "stages/pca.py", "stages/dropped.py":  # as an earlier version left them
        (study.root / name).write_text("old")
        record["files"][name] = file_digest(study.root / name)
    (study.root / ".pixgrove.json").write_text(json.dumps(record))

    assert not create_project(study.root, None, None, None)
    params = load_all_params(study.root)
    assert (params.seed, params.data.source, params.features) == (5, "mnist", ["pretrained"])
    assert params.compare_classifiers.folds == 5
    assert (study.root / "stages/pca.py").read_text() == (REPOSITORY / "stages/pca.py").read_text()
    assert not (study.root / "stages/dropped.py").exists()
    assert "#000000" in (study.root / "pixgrove/report/style.py").read_text()


def test_a_wheel_runs_inside_another_repository_without_committing_to_it(tmp_path):
    install = sys.executable, "-m", "pip", "install", "--no-deps", "--target", tmp_path / "site"
    call(*install, REPOSITORY, cwd=tmp_path, PATH=os.environ["PATH"])
    write_classes(tmp_path / "outer" / "my photos", {"a": 6, "b": 6})
    call("git", "init", cwd=(outer := tmp_path / "outer"))

    def pixgrove(*words, cwd):
        return call(
            tmp_path / "site/bin/pixgrove", *words, cwd=cwd, PYTHONPATH=str(tmp_path / "site")
        )

    (tmp_path / "site/pixgrove/template/presets/marker.yaml").write_text("seed: 3")
    pixgrove("init", "study", "--source", "my photos", "--preset", "marker", cwd=outer)
    pixgrove("run", "-S", "features=[pixels]", cwd=outer / "study")
    assert Study(outer / "study").metrics("pixels/classifiers")["baseline"]["chance"] == 0.5
    assert not (outer / "study" / ".git").exists()
    call("git", "rev-parse", "HEAD", cwd=outer, ok=False)


def test_images_inside_the_project_stay_out_of_git(tmp_path):
    write_classes(tmp_path / "my [photos]", {"a": 1})
    create_project(tmp_path, str(tmp_path / "my [photos]"), None, None)
    assert call("git", "status", "--porcelain", cwd=tmp_path).stdout == ""
