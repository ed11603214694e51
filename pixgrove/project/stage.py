"""What every stage script shares: its arguments, its outputs, and its ways of ending early."""

import errno
import gc
import inspect
import shutil
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pixgrove.errors import NotApplicable, UserError
from pixgrove.project import paths
from pixgrove.project.records import write_metrics
from pixgrove.project.timing import note_time


@contextmanager
def plain_errors() -> Iterator[None]:
    """End with a line or two for what the user can mend. A bug keeps its traceback."""
    try:
        yield
    except UserError as error:
        sys.exit(f"pixgrove: {error}")
    except MemoryError:
        sys.exit("pixgrove: out of memory. Use a part of the images, or a larger machine.")
    except KeyboardInterrupt:
        sys.exit(130)
    except (OSError, sqlite3.OperationalError) as error:
        full = getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT)
        if full or (isinstance(error, sqlite3.Error) and "disk" in str(error)):
            sys.exit("pixgrove: the disk is full or failing. Free some space and run again.")
        if isinstance(error, FileNotFoundError) and error.filename:
            sys.exit(f"pixgrove: {error.filename} is missing. Run `dvc repro` or `dvc pull`.")
        if isinstance(error, OSError) and error.filename:
            sys.exit(f"pixgrove: {error.filename}: {error.strerror}.")
        raise


def run(main: Callable[..., None]) -> None:
    names = list(inspect.signature(main).parameters)
    if len(sys.argv) != 1 + len(names) or any(word.startswith("-") for word in sys.argv[1:]):
        usage = " ".join(["python -m", f"stages.{Path(sys.argv[0]).stem}", *map(str.upper, names)])
        sys.exit(f"{sys.modules['__main__'].__doc__}\nUsage: {usage}")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    with plain_errors():
        main(*sys.argv[1:])
        note_time()
    if "triton" not in sys.modules:  # torch may load it, and it would list its objects as leaked
        gc.freeze()  # or Python searches every module for garbage as it exits


def clear(*outputs: Path) -> None:
    """Remove old outputs, as DVC does, and make the folders. A path without a suffix is one."""
    for output in outputs:
        if output.suffix:
            output.unlink(missing_ok=True)
            output.parent.mkdir(parents=True, exist_ok=True)
        else:
            shutil.rmtree(output, ignore_errors=True)
            output.mkdir(parents=True)


@contextmanager
def skippable(metrics: Path, *outputs: Path) -> Iterator[None]:
    """If the work does not apply, leave the empty outputs that DVC needs, and say why."""
    clear(metrics, *outputs)
    try:
        yield
    except NotApplicable as reason:
        clear(*outputs)
        for output in outputs:
            if output.suffix == ".parquet":
                from pixgrove.project.parquet import write_skipped  # `scan` must not load pandas

                write_skipped(output, str(reason))
            elif output.suffix:
                output.write_text("\n")
        write_metrics(metrics, {"skip_reason": str(reason)})
        print(f"Skipped: {reason}.")
    # DVC warns of an output of no bytes, and again at every stage that reads it.
    for output in outputs:
        if output.is_dir() and not any(output.iterdir()):
            (output / "skipped.txt").write_text("The stage's metrics say why this is empty.\n")


def skip_scores(metrics: Path, reason: str, **others: object) -> None:
    """For a stage whose work needs no labels, though its scores do."""
    write_metrics(metrics, others | {"skip_reason": f"not scored, as {reason}"})
    print(f"Done, but not scored: {reason}.")


def require_wanted(features: str) -> None:
    if (paths.SWITCHES / features).read_text().startswith("off"):
        raise NotApplicable(f"{features} is not in the list `features`")
