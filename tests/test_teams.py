"""Comparing commits, going back in history, sharing through a remote, and experiments."""

import json
import re
import shutil

import pytest
from markdown_it import MarkdownIt

from pixgrove.cache import file_digest
from pixgrove.errors import UserError
from pixgrove.project.changes import Change, Limit
from pixgrove.project.changes_page import markdown
from tests.pictures import write_classes
from tests.projects import IDENTITY, Study, call, stages_run

READERS_OF_PCA = {"pca@pretrained", "kmeans_grid@pretrained", "feature_figures@pretrained"}
VARIANCE = "metrics/pretrained/pca.json:explained_variance"


def git(study, *words):
    return call("git", *IDENTITY, *words, cwd=study.root).stdout.strip()


def outputs(study):
    folders = "data", "report", "metrics", "plots"
    files = (f for folder in folders for f in (study.root / folder).rglob("*") if f.is_file())
    return {file.relative_to(study.root): file_digest(file) for file in files}


def test_a_clone_without_the_source_pulls_predicts_and_compares_a_branch(study, tmp_path):
    study.dvc("remote", "add", "--default", "team", tmp_path / "remote")
    study.commit()
    study.dvc("push")
    git(study, "clone", ".", tmp_path / "clone")
    clone, base = Study(tmp_path / "clone"), git(study, "rev-parse", "HEAD")
    assert not (clone.root / "photos").exists()
    git(clone, "switch", "--create", "fewer")
    clone.edit("params.yaml", "components: 50  # kept", "components: 5  # kept")
    clone.commit()

    summary = tmp_path / "summary.md"
    limit = "--max-drop", f"{VARIANCE}=0.0001"
    done = clone.pixgrove("compare", base, *limit, ok=False, GITHUB_STEP_SUMMARY=str(summary))
    assert stages_run(done) == {"scan", *READERS_OF_PCA, "report"}
    old, new = (s.metrics("pretrained/pca")["explained_variance"] for s in (study, clone))
    assert f"| `{VARIANCE}` | `{old}` | `{new}` | {round(new - old, 5):+g} |" in done.stdout
    assert "| `pca.components` | `50` | `5` |" in done.stdout
    assert f"{VARIANCE} fell by" in done.stderr
    assert summary.read_text() == done.stdout
    assert ",007," in clone.pixgrove("predict", study.root / "photos/007/2-3.jpg").stdout


def test_checking_out_a_commit_brings_back_its_data_models_and_report(study):
    first, commit = outputs(study), git(study, "rev-parse", "HEAD")
    shutil.rmtree(study.root / "photos/007")
    write_classes(study.root / "photos", {"new": 12}, first_seed=70)
    study.dvc("repro")
    study.commit()
    changed = {str(file) for file, _ in first.items() - outputs(study).items()}
    assert {"report/index.html", "data/analysis/pretrained/classifier/model.json"} < changed
    git(study, "checkout", commit)
    study.dvc("checkout")
    assert outputs(study) == first


def test_experiments_run_side_by_side_on_the_side_cache_and_one_is_applied(study):
    for key, value in ("name", "test"), ("email", "test@localhost"):
        git(study, "config", f"user.{key}", value)
    done = study.dvc("exp", "run", "--temp", "--name", "few", "-S", "pca.components=5")
    assert stages_run(done) == {"scan", *READERS_OF_PCA, "report"}

    study.dvc("exp", "run", "--queue", "--name", "seed", "-S", "seed=1,2", "embed@pretrained")
    said = study.dvc("exp", "run", "--run-all", "--jobs", "2").said
    logs = "".join(study.dvc("queue", "logs", f"seed-{number}").said for number in (1, 2))
    assert re.findall(r"(?:Decoded|Embedded) (\d+) new", logs) == ["0"] * 4, said
    shown = json.loads(study.dvc("exp", "show", "--json").stdout)[1]["experiments"]
    params = {e["name"]: e["revs"][0]["data"]["params"]["params.yaml"]["data"] for e in shown}
    assert {name: found["seed"] for name, found in params.items()} == {
        "few": 0,
        "seed-1": 1,
        "seed-2": 2,
    }

    study.dvc("exp", "apply", "few")
    assert study.metrics("pretrained/pca")["components"] == 5
    assert stages_run(study.dvc("repro")) == {"scan"}


@pytest.mark.parametrize(
    ("old", "new", "passed"),
    [(0.9, 0.88, True), (0.9, 0.87, False), (0.5, 0.9, True), (None, 1, True), (1, None, False)],
)
def test_a_limit_fails_only_a_larger_drop(old, new, passed):
    assert Limit.parse("a.json:b=0.02").verdict({"a.json:b": Change(old, new)}).passed == passed


def test_a_misspelt_limit_is_an_error_and_no_pass():
    with pytest.raises(UserError, match=r"Did you mean a\.json:nmi"):
        Limit.parse("a.json:nim=0.1").verdict({"a.json:nmi": Change(1, 0)})


@pytest.mark.parametrize("text", ["a|b", "`x` <img src=x>", "![a](b)\n# c", "``"])
def test_a_params_text_stays_text_in_the_table(text):
    page = markdown("0" * 40, {"data.source": Change("old", text)}, {}, {})
    html = MarkdownIt().enable("table").render(page)
    assert re.findall(r"<(\w+)", html.partition("<tbody>")[2]) == ["tr", *["td", "code"] * 3, "p"]
