"""Labels and splits from a table: find its header and columns, and match rows to files."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from pixgrove.errors import UserError
from pixgrove.images.file_names import FileNames
from pixgrove.images.inventory import IMAGE_NAME
from pixgrove.images.layout import split_named
from pixgrove.images.table_cells import Grid, possible_grids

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
NO_ROW = "file has no row"


@dataclass(frozen=True)
class LabelsTable:
    labels: list[str | None]  # one for each file
    splits: list[str | None]
    captions: list[str | None]
    unmatched: pd.DataFrame


class TableError(Exception):
    pass


def read_labels_table(file: Path, paths: list[str], source_name: str = "") -> LabelsTable:
    """`paths` are relative to the source, whose folder is called `source_name`."""
    names = FileNames(paths, source_name)
    try:
        return _read(_best_grid(possible_grids(file), names), names, paths)
    except TableError as error:
        raise UserError(f"{file}: {error}") from None


def _read(grid: Grid, names: FileNames, paths: list[str]) -> LabelsTable:
    start, header = _header(grid, names)
    file_column, label_column, split_column = _columns(header, grid[start:], names)
    names.settle_prefix(row[file_column] for row in grid[start:])
    labels: dict[int, tuple[str, int]] = {}
    splits: dict[int, tuple[str, int]] = {}
    caption_columns = [c for c in _titled(header, CAPTION_HEADERS) if c != label_column]
    captions: dict[int, str] = {}  # for every file that has a row
    unmatched = []
    for number, row in enumerate(grid[start:], start + 1):
        name, label = row[file_column], row[label_column]
        if not any(row) or row == header:
            continue
        if "\n" in name or "\n" in label:
            raise TableError(f"a cell in row {number} runs over several lines.")
        if (
            header[label_column]
            and any(row[label_column + 1 :])
            and not any(header[label_column + 1 :])
        ):
            raise TableError(f"row {number} has more cells than the header. Quote its label.")
        split = None if split_column is None else _split(row[split_column], number)
        places = names.find(name)
        if len(places) > 1 and split:  # train/1.jpg and test/1.jpg, told apart by the row's split
            fitting = [p for p in places if split in map(split_named, paths[p].split("/")[:-1])]
            places = fitting or places
        if not places:
            unmatched.append((name, f"row {number} has no file"))
            continue
        if len(places) > 1:
            first, second = paths[places[0]], paths[places[1]]
            raise TableError(
                f"{name!r} in row {number} could be {first} or {second}. Give the whole path."
            )
        place = places[0]
        texts = captions.get(place, ""), *(row[column] for column in caption_columns)
        captions[place] = " ".join(texts).strip()
        for what, found, value in ("labels", labels, label), ("splits", splits, split):
            if value and (earlier := found.setdefault(place, (value, number)))[0] != value:
                raise TableError(
                    f"{paths[place]} has two {what}: {earlier[0]!r} in row {earlier[1]} "
                    f"and {value!r} in row {number}. Keep one."
                )
    unmatched += [(path, NO_ROW) for p, path in enumerate(paths) if p not in captions]
    return LabelsTable(
        [labels[p][0] if p in labels else None for p in range(len(paths))],
        [splits[p][0] if p in splits else None for p in range(len(paths))],
        [captions.get(p) or None for p in range(len(paths))],
        pd.DataFrame(unmatched, columns=["path", "problem"]),
    )


def _split(cell: str, row: int) -> str | None:
    if cell and not split_named(cell):
        raise TableError(f"the split {cell!r} in row {row} is not train, val or test.")
    return split_named(cell)


def _files_named(rows: Grid, column: int, names: FileNames) -> int:
    """How many different files a column names. A long table is judged by a spread of its rows."""
    probed = rows[:: 1 + len(rows) // PROBED_ROWS]
    return len({found[0] for row in probed if (found := names.find(row[column]))})


def _best_grid(grids: dict[str, Grid], names: FileNames) -> Grid:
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


def _header(grid: Grid, names: FileNames) -> tuple[int, list[str]]:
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


def _columns(header: list[str], rows: Grid, names: FileNames) -> tuple[int, int, int | None]:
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
