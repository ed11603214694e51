"""Real projects, driven through the command line."""

from collections.abc import Iterable
from pathlib import Path

from pixgrove.project.creating import create_project
from pixgrove.project.params_editing import apply_settings, checked_text, read_document


def linked(files: Iterable[Path], folder: Path) -> Path:
    """A source whose class folders hold links to these files."""
    for file in files:
        (folder / file.parent.name).mkdir(parents=True, exist_ok=True)
        (folder / file.parent.name / file.name).symlink_to(file)
    return folder


def project(root: Path, source: Path, *settings: str) -> Path:
    create_project(root, str(source), None, None)
    set_params(root, *settings)
    return root


def set_params(root: Path, *settings: str) -> None:
    apply_settings(document := read_document(root / "params.yaml"), settings)
    (root / "params.yaml").write_text(checked_text(document))
