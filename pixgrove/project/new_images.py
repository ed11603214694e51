"""Embed files from outside the collection, prepared exactly as ingest prepares its own."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from pixgrove.cache import digest
from pixgrove.errors import UserError
from pixgrove.features.encoder import Encoder, embed
from pixgrove.images.decode import Unreadable, prepare
from pixgrove.images.inventory import is_image
from pixgrove.images.layout import printable
from pixgrove.images.store import squared
from pixgrove.images.walk import walk
from pixgrove.parallel import parallel_map
from pixgrove.progress import progress


@dataclass(frozen=True)
class Embedded:
    paths: list[str]
    vectors: np.ndarray
    unreadable: dict[str, str]  # path to reason

    def complete(self) -> Self:
        for path, reason in self.unreadable.items():
            raise UserError(f"{path}: {reason}.")
        return self


def embed_files(places: list[Path], load: Callable[[], Encoder]) -> Embedded:
    """`load` is slow, and is called only once there is something to embed."""
    files = [file for place in places for file in _files(place.expanduser())]
    if not files:
        raise UserError(f"No images in {', '.join(map(str, places))}.")
    names, contents, unreadable = [], [], {}
    results = parallel_map(_prepared, files)
    for file, result in zip(progress("Decoding", files), results, strict=True):
        if isinstance(result, bytes):
            names.append(printable(str(file)))
            contents.append(result)
        else:
            unreadable[printable(str(file))] = result
    if not contents:
        Embedded(names, np.empty(0), unreadable).complete()

    def read(rows: list[int], size: int, channels: int) -> np.ndarray:
        return np.stack([squared(contents[row], size, channels) for row in rows])

    vectors, _ = embed(load(), read, [digest(content) for content in contents])
    return Embedded(names, vectors, unreadable)


def _files(place: Path) -> Iterator[Path]:
    if place.is_dir():
        for path, status in walk(place):
            if isinstance(status, OSError) or is_image(place / path):
                yield place / path
    elif place.exists():
        yield place
    else:
        raise UserError(f"There is no {place}.")


def _prepared(file: Path) -> bytes | str:
    try:
        return prepare(file).content
    except Unreadable as error:
        return str(error)
