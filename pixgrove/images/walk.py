"""Find the files under a folder, as a person who looks at it would count them."""

import os
from collections.abc import Iterator
from pathlib import Path

# Made by macOS, Synology and Windows, and holding thumbnails or deleted files.
SYSTEM_FOLDERS = {"__MACOSX", "@eaDir", "#recycle", "$RECYCLE.BIN", "System Volume Information"}
# Where a pixgrove project keeps pictures of its own.
PROJECT_FOLDERS = ("data/store", "data/sample", "plots", "dvc_plots")


def walk(root: Path) -> Iterator[tuple[str, os.stat_result | OSError]]:
    """Each visible file's path under `root`, with its status or the error that hides it.

    Links are followed, except those that lead back to a folder above them.
    """
    real = root.resolve()
    above = [real, *real.parents]
    own = [folder / name for folder in above if _is_project(folder) for name in PROJECT_FOLDERS]
    excluded = {path.relative_to(real).as_posix() for path in own if path.is_relative_to(real)}
    return _walk(str(root), "", {_identity(folder.stat()) for folder in above}, excluded)


def _is_project(folder: Path | str) -> bool:
    return all(os.path.exists(os.path.join(folder, name)) for name in ("dvc.yaml", "pixgrove"))


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino


def _walk(
    folder: str, prefix: str, above: set[tuple[int, int]], excluded: set[str]
) -> Iterator[tuple[str, os.stat_result | OSError]]:
    try:
        entries = {entry.name: entry for entry in os.scandir(folder)}
    except OSError as error:
        yield prefix or "./", error
        return
    if "pyvenv.cfg" in entries:
        return
    if _is_project(folder):
        excluded = excluded | {prefix + name for name in PROJECT_FOLDERS}
    for name, entry in sorted(entries.items()):
        path = prefix + name
        if name.startswith(".") or name in SYSTEM_FOLDERS or path in excluded:
            continue
        try:
            status = os.stat(entry.path)
        except OSError as error:
            yield path, error
            continue
        if entry.is_file():
            yield path, status
        elif entry.is_dir() and _identity(status) not in above:
            yield from _walk(entry.path, f"{path}/", above | {_identity(status)}, excluded)
