"""Read stored images as arrays. The store is one file per photo, or one array for idx sources."""

import errno
import io
import math
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
import pandas as pd
from PIL import Image

from pixgrove.errors import UserError
from pixgrove.parallel import parallel_map, spans
from pixgrove.progress import progress

ARRAY_FILE = "pixels.npy"
MEMORY_BYTES = 500_000_000


def stored_file(folder: Path, name: str) -> Path:
    return folder / name[:2] / name


def squared(stored: bytes | np.ndarray, size: int, channels: int) -> np.ndarray:
    """One stored image, whole, squeezed to uint8 (size, size, channels)."""
    image = Image.open(io.BytesIO(stored)) if isinstance(stored, bytes) else Image.fromarray(stored)
    resized = image.resize((size, size), Image.Resampling.BICUBIC)
    return np.asarray(resized.convert("L" if channels == 1 else "RGB")).reshape(size, size, -1)


class ImageStore:
    def __init__(self, folder: Path, manifest: pd.DataFrame) -> None:
        if not folder.is_dir():
            raise UserError(f"{folder} is missing. Run `dvc pull` or `dvc repro ingest`.")
        self.folder = folder
        self.names: list[str] = manifest["stored"].tolist()  # each a hash of the stored pixels
        self.channels = int(manifest["channels"].max())
        self.side = round(np.median(np.sqrt(manifest["width"] * manifest["height"])))
        array = folder / ARRAY_FILE
        self._array = np.load(array, mmap_mode="r") if array.exists() else None

    def read(self, rows: Sequence[int] | np.ndarray, size: int, channels: int) -> np.ndarray:
        """uint8 (len(rows), size, size, channels)."""
        if self._array is None:
            stored = [stored_file(self.folder, self.names[row]).read_bytes() for row in rows]
            return np.stack([squared(content, size, channels) for content in stored])
        pixels = np.asarray(self._array[list(rows)])
        if pixels.shape[1:] == (size, size):
            return pixels[..., None].repeat(channels, axis=3)
        return np.stack([squared(image, size, channels) for image in pixels])

    def grey(self, row: int) -> Image.Image:
        """One image at its stored size and shape."""
        if self._array is not None:
            return Image.fromarray(self._array[row])
        with Image.open(stored_file(self.folder, self.names[row])) as image:
            image.draft("L", None)  # a JPEG's colours are then not decoded
            return image.convert("L")

    def room(self, *shape: int) -> np.ndarray:
        """A byte array with a row of this shape per image. A large one is a nameless file beside
        the store, of which the system keeps in memory only what it can spare."""
        shape = len(self.names), *shape
        if math.prod(shape) <= MEMORY_BYTES:
            return np.empty(shape, np.uint8)
        if math.prod(shape) > shutil.disk_usage(self.folder).free:  # else a bus fault, later
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        with TemporaryFile(dir=self.folder.parent) as file:
            return np.asarray(np.memmap(file, np.uint8, "w+", shape=shape))

    def read_all(self, size: int, channels: int) -> np.ndarray:
        """Every image, on all cores."""
        count = len(self.names)
        images = self.room(size, size, channels)
        chunks = spans(count, 256)
        results = parallel_map(lambda span: self.read(range(count)[span], size, channels), chunks)
        for span, result in zip(progress("Reading images", chunks), results, strict=True):
            images[span] = result
        return images
