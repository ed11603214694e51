"""Write data/sample from Fashion-MNIST's idx files: the first images of each class.

Usage: python scripts/make_sample.py /usr/share/datasets/fashion-mnist
That folder comes with Debian's package dataset-fashion-mnist.
"""

import gzip
import sys
from pathlib import Path

import numpy as np

from pixgrove.images.downloads import DOWNLOADS
from pixgrove.images.idx import read_idx
from pixgrove.images.inventory import IDX_CLASSES

PER_CLASS = {"train": 330, "t10k": 70}
SAMPLE = Path("data/sample")


def main(source: Path) -> None:
    for part, count in PER_CLASS.items():
        labels = read_idx(source / f"{part}-labels-idx1-ubyte.gz", 1)
        rows = np.sort(np.concatenate([np.flatnonzero(labels == c)[:count] for c in range(10)]))
        for kind, dimensions in ("images", 3), ("labels", 1):
            name = f"{part}-{kind}-idx{dimensions}-ubyte.gz"
            array = read_idx(source / name, dimensions)[rows]
            header = np.array([0x800 + dimensions, *array.shape], ">u4").tobytes()
            (SAMPLE / name).write_bytes(gzip.compress(header + array.tobytes(), mtime=0))
    (SAMPLE / IDX_CLASSES).write_text("\n".join(DOWNLOADS["fashion-mnist"].classes) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
