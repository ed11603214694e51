"""Rewrite the library files among each stage's deps in dvc.yaml, from what its script imports."""

import re
from pathlib import Path

from pixgrove.project.code import imported_files

SCRIPT_AND_LIBRARY = re.compile(r"^( +- )stages/(\w+)\.py\n(?: +- pixgrove/.*\n)*", re.MULTILINE)


def deps(found: re.Match[str]) -> str:
    indent, stage = found.groups()
    script, *library = sorted(
        imported_files(f"stages.{stage}"), key=lambda f: f.parts[0] != "stages"
    )
    if stage == "scan":  # it runs every time
        library = []
    return "".join(f"{indent}{file.as_posix()}\n" for file in (script, *library))


if __name__ == "__main__":
    pipeline = Path("dvc.yaml")
    pipeline.write_text(SCRIPT_AND_LIBRARY.sub(deps, pipeline.read_text()))
