"""The lines that end a run: each stage's time, the findings, and where the report is.

Times stay out of the outputs, which must not change from run to run.
"""

import sys
import time
from pathlib import Path

from pixgrove.project import paths

STARTED = time.monotonic()  # `stages` imports this module before any other
TIMES = Path(".dvc/tmp/stage-times")


def note_time() -> None:
    """Of the stage that this process runs. `scan` starts each run, and so a new list."""
    stage = Path(sys.argv[0]).stem
    TIMES.parent.mkdir(parents=True, exist_ok=True)
    with TIMES.open("w" if stage == "scan" else "a") as file:
        print(f"{time.monotonic() - STARTED:7.1f} s  {'@'.join([stage, *sys.argv[1:]])}", file=file)


def print_ending(root: Path = Path()) -> None:
    """Once a run: after the report stage, or else when `pixgrove run` ends."""
    if (root / TIMES).exists():
        findings = (root / paths.SUMMARY).read_text(encoding="utf-8")
        page = (root / paths.REPORT / "index.html").absolute()
        print(f"\n{(root / TIMES).read_text()}\n{findings}\nThe report: {page.as_uri()}")
        (root / TIMES).unlink()
