"""`pixgrove run`: write params, then run DVC with this Python."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from pixgrove.project import paths
from pixgrove.project.params_editing import (
    apply_preset,
    apply_settings,
    checked_text,
    read_document,
)
from pixgrove.project.records import write_whole
from pixgrove.project.repository import ensure_repository
from pixgrove.project.timing import print_ending

# DVC reads and writes all of dvc.lock after each stage, and collecting garbage slows that.
START_DVC = "import gc, runpy; gc.set_threshold(200_000); runpy.run_module('dvc', {}, '__main__')"
PIPELINE = [
    ".dvc/config",
    ".dvc/plots",
    "dvc.yaml",
    "dvc.lock",
    "params.yaml",
    "stages",
    "pixgrove",
]


def run_pipeline(
    root: Path, stages: Sequence[str], preset: str | None, settings: Sequence[str]
) -> int:
    document = read_document(root / paths.PARAMS)
    if preset:
        apply_preset(document, root / "presets", preset)
    apply_settings(document, settings)
    text = checked_text(document)
    if preset or settings:
        write_whole(root / paths.PARAMS, text.encode())
    ensure_repository(root, PIPELINE)
    status = dvc(root, "repro", "--", *stages).returncode
    if status == 0 and not stages:
        print_ending(root)
    return status


def dvc(
    root: Path, *words: str, stdout: IO[str] | int | None = None
) -> subprocess.CompletedProcess[bytes]:
    # The stages call `python`, which must be this one even if its environment is not activated.
    search = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
    environment = os.environ | {"PATH": search, "DVC_NO_ANALYTICS": "1"}
    environment.pop("DVC_ROOT", None)
    command = [sys.executable, "-c", START_DVC, *words]
    return subprocess.run(command, cwd=root, env=environment, stdout=stdout)
