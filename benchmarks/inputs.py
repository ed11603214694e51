"""What the races run on."""

from pathlib import Path

import numpy as np
import pandas as pd

from pixgrove.images.idx import read_idx
from pixgrove.labels import Labels


def planted(count: int, width: int, classes: int) -> tuple[np.ndarray, Labels]:
    """Like embeddings: classes that overlap, in variances that fall off as a power law."""
    generator = np.random.default_rng(0)
    mixing = np.linalg.qr(generator.standard_normal((width, width), np.float32))[0]
    mixing *= np.arange(1, width + 1, dtype=np.float32)[:, None] ** -0.45
    centres = generator.standard_normal((classes, width), np.float32) * np.float32(6 / width**0.5)
    centres[:, :32] *= 2
    codes = generator.integers(classes, size=count)
    vectors = generator.standard_normal((count, width), np.float32)
    for start in range(0, count, 10_000):
        block = vectors[start : start + 10_000]
        block[:] = (block + centres[codes[start : start + 10_000]]) @ mixing
    splits = generator.choice(["train", "val", "test"], count, p=[0.7, 0.15, 0.15])
    return vectors, Labels([str(code) for code in range(classes)], codes, splits)


def photos(folder: Path, count: int | None = None) -> list[Path]:
    """Spread evenly over the folder."""
    files = sorted(folder.rglob("*.jpg"))
    places = np.linspace(0, len(files) - 1, count or len(files)).round().astype(int)
    return [files[place] for place in places]


def fashion(data: Path) -> tuple[np.ndarray, Labels]:
    """The last 9,000 training images are the validation split."""

    def read(kind: str, dimensions: int) -> np.ndarray:
        files = (f"{part}-{kind}-idx{dimensions}-ubyte.gz" for part in ("train", "t10k"))
        return np.concatenate([read_idx(data / "fashion-mnist" / f, dimensions) for f in files])

    splits = np.repeat(["train", "val", "test"], [51_000, 9_000, 10_000])
    table = pd.DataFrame({"label": read("labels", 1).astype(str), "split": splits})
    return read("images", 3), Labels.of(table)
