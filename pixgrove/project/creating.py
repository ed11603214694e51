"""`pixgrove init`: copy the pipeline into a folder, or upgrade the copy that is there."""

import os
from pathlib import Path

from pixgrove.cache import file_digest
from pixgrove.errors import UserError
from pixgrove.images.downloads import DOWNLOADS
from pixgrove.project import paths
from pixgrove.project.params_editing import add_missing, apply_preset, checked_text, read_document
from pixgrove.project.records import read_record, write_record, write_whole
from pixgrove.project.repository import ensure_repository, keep_out_of_git

LIBRARY = Path(__file__).parents[1]
# A wheel carries the rest of the pipeline inside the library; a checkout has it alongside.
TEMPLATE = LIBRARY / "template" if (LIBRARY / "template").is_dir() else LIBRARY.parent
COPIED = Path(
    ".pixgrove.json"
)  # the hash of each file as it was copied, to tell it from the user's
CODE = ("dvc.yaml", "stages/*.py", "presets/*.yaml", ".dvc/plots/*.json")
# Written only where there is none, and the user's from then on.
STARTERS = (
    *(".dvc/config", ".dvc/.gitignore", ".dvcignore", ".gitignore", ".python-version"),
    *("data/.gitignore", "plots/.gitignore", "requirements.txt"),
    ".github/workflows/compare.yml",
)


def create_project(root: Path, source: str | None, labels: str | None, preset: str | None) -> bool:
    """Returns whether the project is new. Nothing is written unless all of it can be."""
    if root.exists() and not root.is_dir():
        raise UserError(f"{root} is a file. Name a folder.")
    if root.resolve() == TEMPLATE.resolve():
        raise UserError(f"{root} is pixgrove's own checkout, which is a project already.")
    new = not (root / COPIED).exists()
    if taken := _in_the_way(root, new):
        way_out = "Choose another folder" if new else "Move it away first"
        raise UserError(f"{root / taken[0]} would be overwritten. {way_out}.")
    code = _files(*CODE) | {
        f"pixgrove/{file.relative_to(LIBRARY).as_posix()}": file
        for file in sorted([*LIBRARY.rglob("*.py"), *LIBRARY.glob("report/page/assets/*.*")])
        if not file.is_relative_to(LIBRARY / "template")
    }
    hashes = {name: file_digest(file) for name, file in code.items()}
    copied = {} if new else read_record(root / COPIED)["files"]
    stale = _replaceable(root, copied, hashes)
    params = _params(root, source, labels, preset)
    starters = _files(*STARTERS) | (_files("data/sample/*") if new and not source else {})

    for name in stale:
        (root / name).unlink()
    for name, file in (code | starters).items():
        if not (root / name).exists():
            write_whole(root / name, file.read_bytes())
    write_record(root / COPIED, {"files": hashes})
    write_whole(root / paths.PARAMS, params.encode())
    ensure_repository(root, [*code, *starters, str(COPIED), str(paths.PARAMS)])
    if source and Path(source).expanduser().exists():
        keep_out_of_git(root, Path(_located(source, root)))
    return new


def _in_the_way(root: Path, new: bool) -> list[Path]:
    """The user's files where a run writes. In a project, that is where only this version does."""
    places = [paths.PARAMS, paths.INVENTORY, *paths.GENERATED]
    if not new and (root / "dvc.yaml").exists():
        old, now = (
            (folder / "dvc.yaml").read_text(encoding="utf-8") for folder in (root, TEMPLATE)
        )
        places = [
            p for p in places if f"- {p.as_posix()}\n" in now and f"- {p.as_posix()}" not in old
        ]
    elif not new:
        places = []
    return [place for place in places if (root / place).exists()]


def _files(*patterns: str) -> dict[str, Path]:
    found = (file for pattern in patterns for file in sorted(TEMPLATE.glob(pattern)))
    return {file.relative_to(TEMPLATE).as_posix(): file for file in found}


def _replaceable(root: Path, copied: dict[str, str], wanted: dict[str, str]) -> list[str]:
    """Files of an earlier version to remove. The user's edit stays if we have no change to it."""
    names = []
    for name in sorted(copied | wanted):
        if not (root / name).exists() or copied.get(name) == wanted.get(name):
            continue
        present = file_digest(root / name)
        if present == copied.get(name):
            names.append(name)
        elif name in wanted and present != wanted[name]:
            raise UserError(f"{root / name} is yours and would be overwritten. Move it away first.")
    return names


def _params(root: Path, source: str | None, labels: str | None, preset: str | None) -> str:
    document = defaults = read_document(TEMPLATE / paths.PARAMS)
    if (root / paths.PARAMS).exists():
        document = read_document(root / paths.PARAMS)
        add_missing(document, defaults)
    elif source:
        del document["features"][1:]
    if preset:
        apply_preset(document, TEMPLATE / "presets", preset)
    if source:
        by_name = source in DOWNLOADS and not Path(source).exists()
        document["data"]["source"] = source if by_name else _located(source, root)
    if labels:
        document["data"]["labels"] = _located(labels, root)
    return checked_text(document)


def _located(given: str, root: Path) -> str:
    """A path from the command line as params.yaml holds it: relative only inside the project."""
    path, root = Path(os.path.abspath(os.path.expanduser(given))), Path(os.path.abspath(root))
    if not path.exists():
        raise UserError(f"There is no {path}.")
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
