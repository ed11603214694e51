"""The git repository that DVC needs round a project."""

import shutil
import subprocess
from pathlib import Path

from pixgrove.errors import UserError


def _git(root: Path, *words: str, check: bool = False) -> bool:
    done = subprocess.run(["git", *words], cwd=root, capture_output=True, text=True)
    if check and done.returncode:
        raise UserError(f"git failed in {root}: {done.stderr.strip()}")
    return done.returncode == 0


def ensure_repository(root: Path, files: list[str]) -> None:
    """Unless git tracks this place already, start a repository with `files` as its first commit."""
    if not shutil.which("git"):
        raise UserError("DVC needs git. Install it from https://git-scm.com.")
    inside = _git(root, "rev-parse", "--git-dir")
    if inside and not _git(root, "check-ignore", "--quiet", "dvc.yaml"):
        return
    _git(root, "init", check=True)
    _git(root, "add", "--", *(name for name in files if (root / name).exists()), check=True)
    stand_ins = {"user.name": "pixgrove", "user.email": "pixgrove@localhost"}
    unset = {key: value for key, value in stand_ins.items() if not _git(root, "config", key)}
    options = [word for key, value in unset.items() for word in ("-c", f"{key}={value}")]
    message = "Start a pixgrove project"
    _git(root, *options, "commit", "--no-gpg-sign", "--no-verify", "-m", message, check=True)
