"""What the page is made of. The template has a macro of each block's name."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

SHOWN_ROWS = 100
SHARES = (
    "accuracy",
    "share",
    "chance",
    "largest_class",
    "gap",
    "explained",
    "variance_at",
    "_low",
    "_high",
)


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Table:
    title: str
    name: str  # of its CSV file
    table: pd.DataFrame
    unfolded: bool = False

    def columns(self) -> list[tuple[str, bool]]:
        """Each one's heading, and whether it holds numbers."""
        numbers = self.table.select_dtypes("number")
        return [(name.replace("_", " "), name in numbers) for name in self.table]

    def cells(self) -> list[list[str]]:
        rows = self.table.head(SHOWN_ROWS).astype(object).to_dict("records")
        return [[_cell(str(name), value) for name, value in row.items()] for row in rows]


def _cell(column: str, value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    if any(word in column for word in SHARES):
        return f"{value:z.1%}"
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:.1e}" if 0 < abs(value) < 5e-4 else f"{value:z,.3f}"


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    figure: dict[str, Any]  # plotly's `data` and `layout`
    wide: bool = False


@dataclass(frozen=True)
class Picture:
    title: str
    file: Path


@dataclass(frozen=True)
class Card:
    rows: list[int]
    lines: list[str]


@dataclass(frozen=True)
class Gallery:
    cards: list[Card]


@dataclass(frozen=True)
class Tree:
    """Leaves in their order. `merges` is SciPy's linkage, as left, right and height."""

    key: str
    noun: str
    names: list[str]
    subjects: list[str]  # what a branch of several leaves lists
    sizes: list[int]
    typical: list[list[int]]
    merges: list[list[float]]


@dataclass(frozen=True)
class Cell:
    actual: str
    predicted: str
    images: int
    share: float
    rows: list[int]


@dataclass(frozen=True)
class Confusion:
    classes: list[str]
    cells: dict[tuple[str, str], Cell]
    commonest: list[Cell]
    partial: bool


@dataclass(frozen=True)
class Map:
    """Drawn from the page's data."""


@dataclass(frozen=True)
class Tabs:
    panels: dict[str, list[Block]]


Block = Text | Heading | Code | Table | Chart | Picture | Gallery | Tree | Confusion | Map | Tabs


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    blocks: list[Block] = field(default_factory=list)


def flattened(blocks: list[Block]) -> list[Block]:
    panels = (block.panels.values() if isinstance(block, Tabs) else [[block]] for block in blocks)
    return [block for group in panels for panel in group for block in panel]


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
