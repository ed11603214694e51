"""The git repository that DVC needs round a project."""

import os
import re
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


def commit_of(root: Path, revision: str) -> str:
    asked = ["git", "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}"]
    found = subprocess.run(asked, cwd=root, capture_output=True, text=True)
    if found.returncode:
        raise UserError(f"git knows no commit {revision!r} here. Check its name, or fetch it.")
    return found.stdout.strip()


def keep_out_of_git(root: Path, folder: Path) -> None:
    """So that `git add -A` does not commit images that stand inside the project."""
    root, folder = root.resolve(), Path(os.path.abspath(root.resolve() / folder))
    asked = ["git", "rev-parse", "--git-path", "info/exclude", "--show-prefix"]
    found = subprocess.run(asked, cwd=root, capture_output=True, encoding="utf-8")
    if root not in folder.parents or found.returncode or _git(root, "check-ignore", str(folder)):
        return
    excludes, prefix = found.stdout.split("\n")[:2]
    pattern = re.sub(r"([\\*?\[ ])", r"\\\1", prefix + folder.relative_to(root).as_posix())
    (root / excludes).parent.mkdir(exist_ok=True)
    with (root / excludes).open("a", encoding="utf-8") as file:
        file.write(f"\n/{pattern}\n")
