"""Thumbnails, packed into sheets so that a page loads few files. Each is squeezed to a square,
and the page gives it back its shape."""

import math
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from pixgrove.images.store import ImageStore
from pixgrove.parallel import parallel_map, spans
from pixgrove.progress import progress

BLOCK = 16  # of JPEG, whose blocks would otherwise smear one thumbnail into the next
LARGEST_SIDE, SHEET_SIDE = 128, 1024
MAP_PIXELS = 66_000_000  # in all of the map's sheets, which a browser holds decoded


@dataclass(frozen=True)
class Sheets:
    rows: list[int]
    side: int

    @property
    def columns(self) -> int:
        """A sheet has as many lines."""
        return SHEET_SIDE // self.side


def largest_side(store: ImageStore) -> int:
    return min(LARGEST_SIDE, BLOCK * max(2, math.ceil(store.side / BLOCK)))


def map_sheets(rows: list[int], store: ImageStore) -> Sheets:
    affordable = math.isqrt(MAP_PIXELS // len(rows)) // BLOCK * BLOCK
    return Sheets(rows, min(affordable, largest_side(store)))


def write_sheets(folder: Path, sheets: Sheets, store: ImageStore) -> None:
    """0.jpg, 1.jpg, and so on, each filled line by line."""
    side, columns = sheets.side, sheets.columns
    parts = spans(len(sheets.rows), columns**2)

    def write(number: int) -> None:
        sheet = Image.new("RGB", (columns * side,) * 2)
        for place, tile in enumerate(store.read(sheets.rows[parts[number]], side, 3)):
            sheet.paste(Image.fromarray(tile), (place % columns * side, place // columns * side))
        sheet.save(folder / f"{number}.jpg", quality=80)

    folder.mkdir(parents=True, exist_ok=True)
    list(progress("Thumbnails", parallel_map(write, range(len(parts))), len(parts)))
