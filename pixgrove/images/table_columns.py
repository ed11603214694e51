"""Find a labels table's separator or sheet, its header, and which column is which."""

import re

from pixgrove.images.file_names import FileNames
from pixgrove.images.inventory import IMAGE_NAME
from pixgrove.images.layout import split_named
from pixgrove.images.table_cells import Grid

# Headers, once lower-cased and stripped to letters. An earlier pattern wins over a later one.
FILE_HEADERS = [
    "path",
    "(image|img|photo)?(file)?(name|path)|file|image|img|photo",
    "(image|img)?id",
]
LABEL_HEADERS = ["label", "(class|category|label)(name|label)?|labels|classes|target"]
SPLIT_HEADERS = ["split", "(data)?set|subset|partition|usage|phase"]
CAPTION_HEADERS = ["caption", "description"]
PROBED_ROWS = 2000


class TableError(Exception):
    """What is wrong with a table, without its name."""


def _files_named(rows: Grid, column: int, names: FileNames) -> int:
    """How many different files a column names. A long table is judged by a spread of its rows."""
    probed = rows[:: 1 + len(rows) // PROBED_ROWS]
    return len({found[0] for row in probed if (found := names.find(row[column]))})


def best_grid(grids: dict[str, Grid], names: FileNames) -> Grid:
    def fit(grid: Grid) -> int:
        rows = [row for row in grid if sum(map(bool, row)) > 1]
        counts = [_files_named(rows, c, names) for c in range(len(rows[0]))] if rows else []
        return max(counts, default=0) or (len(rows) > PROBED_ROWS and _any_file(rows, names))

    fits = {name: fit(grid) for name, grid in grids.items()}
    fitting = sorted((name for name in fits if fits[name]), key=lambda name: -fits[name])
    if not fitting:
        raise TableError(
            "no row holds both the name of an image in the source and a label. "
            "Check the names, that quotes are closed, and that commas, semicolons "
            "or tabs separate the columns."
        )
    if len(fitting) > 1 and fitting[0].startswith("sheet"):
        raise TableError(f"{fitting[0]} and {fitting[1]} both name images. Keep one sheet.")
    return grids[fitting[0]]


def _any_file(rows: Grid, names: FileNames) -> bool:
    return any(names.find(cell) for row in rows for cell in row)


def _titled(header: list[str], patterns: list[str]) -> list[int]:
    words = [re.sub(r"[\W_]", "", cell.lower()) for cell in header]
    found = ([c for c, word in enumerate(words) if re.fullmatch(p, word)] for p in patterns)
    return next((columns for columns in found if columns), [])


def find_header(grid: Grid, names: FileNames) -> tuple[int, list[str]]:
    """Where the rows of data start, and the header above them, blank if there is none."""
    above: list[tuple[bool, int, int]] = []  # has a known title, filled cells, row
    for number, row in enumerate(grid):
        if sum(map(bool, row)) < 2 and not above:
            continue
        if any(IMAGE_NAME.search(cell) for cell in row) and above:
            break
        known = _titled(row, LABEL_HEADERS) or _titled(row, FILE_HEADERS)
        if _any_file([row], names) and not (known and not any(map(IMAGE_NAME.search, row))):
            break
        above.append((bool(known), sum(map(bool, row)), number))
    titled = [entry for entry in above if entry[0]] or above
    if not titled or (not titled[0][0] and any(map(IMAGE_NAME.search, grid[titled[0][2]]))):
        start = next(n for n, row in enumerate(grid) if sum(map(bool, row)) > 1)
        return start, [""] * len(grid[0])
    number = max(titled, key=lambda entry: entry[1])[2]
    return number + 1, grid[number]


def find_columns(header: list[str], rows: Grid, names: FileNames) -> tuple[int, int, int | None]:
    def only(columns: list[int], what: str, title: str) -> int:
        if len(columns) == 1:
            return columns[0]
        shown = [repr(header[c]) if header[c] else f"column {c + 1}" for c in columns]
        cause = f"could be in {' or '.join(shown)}" if columns else "are in no column"
        raise TableError(f"the {what} {cause}. Give just one column the header {title!r}.")

    used = [c for c in range(len(header)) if any(row[c] for row in rows)]
    labelled = _titled(header, LABEL_HEADERS)
    naming = [c for c in used if c not in labelled and _any_file([[row[c]] for row in rows], names)]
    naming = [c for c in naming if any(IMAGE_NAME.search(row[c]) for row in rows)] or naming
    files = _titled([cell if c in naming else "" for c, cell in enumerate(header)], FILE_HEADERS)
    if not files:
        counts = {c: _files_named(rows, c, names) for c in naming}
        files = [c for c in naming if counts[c] == max(counts.values())]
    if len(files) > 1 and all(
        names.find(row[c]) == names.find(row[files[0]]) for row in rows for c in files[1:]
    ):
        files = files[:1]
    file = only(files, "file names", "path")

    def split_words(column: int) -> set[bool]:
        return {bool(split_named(cell)) for cell in {row[column] for row in rows} - {""}}

    others = [c for c in used if c != file and c not in labelled]
    splits = (
        _titled(header, SPLIT_HEADERS[:1])
        or [c for c in _titled(header, SPLIT_HEADERS) if True in split_words(c)]
        or [c for c in others if split_words(c) == {True}]
    )
    split = only(splits, "splits", "split") if splits else None
    # An unnamed first column beside named ones is the row index that pandas and R write.
    rest = [c for c in others if c != split and (header[c] or not any(header))]
    rest = [c for c in rest if c not in _titled(header, CAPTION_HEADERS[:1])]
    return file, only(labelled or rest, "labels", "label"), split


def find_captions(header: list[str], label_column: int) -> list[int]:
    return [c for c in _titled(header, CAPTION_HEADERS) if c != label_column]
