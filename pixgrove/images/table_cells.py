"""Read a CSV, TSV, xlsx or Parquet file as rows of text, exactly as typed."""

import csv
import io
import zipfile
from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path

from pixgrove.errors import UserError
from pixgrove.images.file_names import plain

MAX_BYTES = 10**9

Grid = list[list[str]]


def possible_grids(file: Path) -> dict[str, Grid]:
    """Each way to read the file, by name: a workbook's sheets, or text cut at each separator."""
    if file.stat().st_size > MAX_BYTES:
        raise UserError(f"{file} is over the limit of 1 GB for a labels table.")
    content = file.read_bytes()
    try:
        if content.startswith(b"PAR1"):
            return {"table": _parquet(file)}
        if content.startswith(b"PK\x03\x04"):
            return _sheets(content)
        if content.startswith(b"\xd0\xcf\x11\xe0"):
            raise ValueError("it is an old or password-protected Excel file")
        return _separated(content)
    except (ValueError, KeyError, OSError, zipfile.BadZipFile, csv.Error) as error:
        raise UserError(f"Cannot read {file}: {error}. Save it as xlsx or as UTF-8 CSV.") from None


def _grid(rows: Iterable[Iterable[object]]) -> Grid:
    """Rows of equal length, trimmed; empty ones stay, so that row numbers hold."""
    cells = [["" if c is None or c != c else plain(str(c)).strip() for c in row] for row in rows]
    width = max(map(len, cells), default=0)
    return [row + [""] * (width - len(row)) for row in cells]


def _parquet(file: Path) -> Grid:
    import pyarrow.parquet

    columns = pyarrow.parquet.read_table(file).to_pydict()
    return _grid([list(columns), *zip_longest(*columns.values())])


def _sheets(content: bytes) -> dict[str, Grid]:
    import openpyxl

    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MAX_BYTES:
        raise ValueError("it unpacks to over the limit of 1 GB")
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs record them wrongly
    return {f"sheet {sheet.title!r}": _grid(sheet.values) for sheet in book.worksheets}


def _separated(content: bytes) -> dict[str, Grid]:
    from bs4 import UnicodeDammit

    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    grids, errors = {}, []
    for name, mark in {"commas": ",", "semicolons": ";", "tabs": "\t"}.items():
        rows = csv.reader(
            io.StringIO(text, None), delimiter=mark, skipinitialspace=True, strict=True
        )
        try:
            grids[name] = _grid(rows)
        except csv.Error as error:  # under the wrong separator a quote may swallow the file
            errors.append(error)
    if not grids:
        raise errors[0]
    return grids
