"""`pixgrove compare`: bring the results up to date, and set them beside those of a commit."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from dvc.config import Config

from pixgrove.errors import UserError
from pixgrove.project.all_params import load_all_params
from pixgrove.project.changes import Change, Changes, Limit
from pixgrove.project.changes_page import markdown
from pixgrove.project.repository import commit_of
from pixgrove.project.running import dvc


def compare(root: Path, revision: str, max_drops: Sequence[str]) -> None:
    limits, commit = [Limit.parse(text) for text in max_drops], commit_of(root, revision)
    load_all_params(root)  # DVC's own words for a mistake in them are less clear
    if Config(str(root / ".dvc"))["core"].get("remote"):
        _step(root, "pull", "--allow-missing")  # what nobody has pushed is computed
    _step(root, "repro")

    params = _changes(root, "params", "diff", commit)
    metrics = _changes(root, "metrics", "diff", "--all", commit)
    verdicts = {limit: limit.verdict(metrics) for limit in limits}
    page = markdown(commit, params, metrics, verdicts)
    print(page)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8") as file:
            print(page, file=file)
    if failures := [f"{limit.metric} {v.reason}." for limit, v in verdicts.items() if not v.passed]:
        raise UserError("\n".join(failures))


def _step(root: Path, *words: str) -> None:
    """Its output goes to stderr, so that stdout holds the Markdown alone."""
    if dvc(root, *words, stdout=sys.stderr).returncode:
        raise UserError(f"`dvc {words[0]}` failed, so nothing was compared.")


def _changes(root: Path, *words: str) -> Changes:
    done = dvc(root, *words, "--json", stdout=subprocess.PIPE)
    if done.returncode:
        raise UserError(f"`dvc {words[0]} diff` failed, so nothing was compared.")
    return {
        f"{Path(file).as_posix()}:{key}": Change(values["old"], values["new"])
        for file, keys in sorted(json.loads(done.stdout).items())
        for key, values in sorted(keys.items())
    }
