"""Labels and splits from a table, matched to the files that its rows name."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from pixgrove.errors import UserError
from pixgrove.images.file_names import FileNames
from pixgrove.images.layout import split_named
from pixgrove.images.table_cells import Grid, possible_grids
from pixgrove.images.table_columns import (
    TableError,
    best_grid,
    find_captions,
    find_columns,
    find_header,
)

NO_ROW = "file has no row"


@dataclass(frozen=True)
class LabelsTable:
    labels: list[str | None]  # one for each file
    splits: list[str | None]
    captions: list[str | None]
    unmatched: pd.DataFrame


def read_labels_table(file: Path, paths: list[str], source_name: str = "") -> LabelsTable:
    """`paths` are relative to the source, whose folder is called `source_name`."""
    names = FileNames(paths, source_name)
    try:
        return _read(best_grid(possible_grids(file), names), names, paths)
    except TableError as error:
        raise UserError(f"{file}: {error}") from None


def _read(grid: Grid, names: FileNames, paths: list[str]) -> LabelsTable:
    start, header = find_header(grid, names)
    file_column, label_column, split_column = find_columns(header, grid[start:], names)
    names.settle_prefix(row[file_column] for row in grid[start:])
    labels: dict[int, tuple[str, int]] = {}
    splits: dict[int, tuple[str, int]] = {}
    caption_columns = find_captions(header, label_column)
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
