"""Read a folder of idx files, the format of MNIST and Fashion-MNIST."""

import gzip
import math
import zlib
from pathlib import Path

import numpy as np
import pandas as pd

from pixgrove.errors import UserError
from pixgrove.images.inventory import IDX_CLASSES, IDX_NAME
from pixgrove.images.layout import split_named

MAX_BYTES = 4 * 10**9


def read_idx_folder(root: Path, hashes: dict[str, str]) -> tuple[pd.DataFrame, np.ndarray]:
    """A table of `path`, `label` and `split`, and the (n, height, width) pixels."""
    files: dict[tuple[str, str], Path] = {}
    first: dict[tuple[str, ...], str] = {}
    for path, content in hashes.items():
        if found := IDX_NAME.search(path):
            files[found[1], found[2]] = root / path
            if hashes[other := first.setdefault(found.groups(), path)] != content:
                raise UserError(
                    f"{root} holds two data sets, {other} and {path}. Give one's folder."
                )
        elif Path(path).name != IDX_CLASSES:
            idx = next(filter(IDX_NAME.search, hashes))
            raise UserError(
                f"{root} holds both photos ({path}) and idx files ({idx}). Keep one kind."
            )
    tables = []
    arrays: list[np.ndarray] = []
    for part in sorted({part for part, kind in files if kind == "images"}, reverse=True):
        file = files[part, "images"]
        pixels = read_idx(file, dimensions=3)
        if arrays and pixels.shape[1:] != arrays[0].shape[1:]:
            raise UserError(f"{file} holds images of another size than the other idx files.")
        labels = None
        if labels_file := files.get((part, "labels")):
            labels = _named(read_idx(labels_file, dimensions=1), file.parent / IDX_CLASSES)
            if len(labels) != len(pixels):
                raise UserError(f"{labels_file} has {len(labels)} labels for {len(pixels)} images.")
        word = part.rpartition("-")[2]
        split = "test" if word == "t10k" else split_named(word)
        names = [f"{part}/{row:05d}" for row in range(len(pixels))]
        tables.append(pd.DataFrame({"path": names, "label": labels, "split": split}, dtype="str"))
        arrays.append(pixels)
    if not sum(map(len, arrays)):
        raise UserError(f"{root} holds idx files, but no images in them.")
    return pd.concat(tables, ignore_index=True), np.concatenate(arrays)


def read_idx(file: Path, dimensions: int) -> np.ndarray:
    try:
        with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as opened:
            if opened.read(4) != bytes([0, 0, 8, dimensions]):
                raise UserError(f"{file} is not a {dimensions}-dimensional idx file of bytes.")
            shape = [int.from_bytes(opened.read(4), "big") for _ in range(dimensions)]
            if math.prod(shape) > MAX_BYTES:
                raise UserError(f"{file} unpacks to over {MAX_BYTES // 10**9} GB.")
            return np.frombuffer(opened.read(math.prod(shape)), np.uint8).reshape(shape)
    except ValueError, EOFError, gzip.BadGzipFile, zlib.error:
        raise UserError(f"{file} is cut short or damaged. Fetch it again.") from None


def _named(codes: np.ndarray, names_file: Path) -> list[str]:
    if not names_file.exists():
        return [str(code) for code in codes]
    names = names_file.read_text(encoding="utf-8-sig", errors="backslashreplace").splitlines()
    if codes.max(initial=0) >= len(names):
        raise UserError(f"{names_file} has {len(names)} lines, but label {codes.max()} occurs.")
    return [names[code].strip() for code in codes]
