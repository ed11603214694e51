"""CSV for people. Text that a spreadsheet would run as a formula gets an apostrophe in front."""

import re
from pathlib import Path
from typing import TextIO

import pandas as pd

FORMULA = re.compile(r"'*(?![-+]\d+(\.\d+)?\Z)[-+=@\t\r]")
TEXT_COLUMNS = (
    *("path", "other", "label", "other_label", "suggested", "commonest_label", "reason"),
    *("class", "actual", "predicted", "classifier", "level", "target", "members"),
)


def _disarmed(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def write_csv(file: Path | TextIO, table: pd.DataFrame) -> None:
    text = table.select_dtypes(exclude=["number", "bool"])
    safe = table.assign(**{name: text[name].map(_disarmed) for name in text})
    safe.to_csv(file, index=False, float_format="%.5g", lineterminator="\n")


def write_csvs(folder: Path, **tables: pd.DataFrame) -> None:
    for name, table in tables.items():
        write_csv(folder / f"{name}.csv", table)


def read_csv(file: Path) -> pd.DataFrame | None:
    """A table that `write_csv` wrote, or None if its stage was skipped."""
    if not file.exists() or file.stat().st_size <= len("\r\n"):
        return None

    def text(cell: str) -> str:
        return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell

    return pd.read_csv(
        file, converters=dict.fromkeys(TEXT_COLUMNS, text), keep_default_na=False, na_values=[""]
    )
