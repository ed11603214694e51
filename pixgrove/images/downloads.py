"""The public data sets that `data.source` takes by name."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from pixgrove.errors import UserError
from pixgrove.images.archives import unpack
from pixgrove.images.inventory import IDX_CLASSES


@dataclass(frozen=True)
class Download:
    url: str
    checksums: dict[str, str]  # file name to the MD5 that its publisher gives
    inner_archive: str | None = None
    classes: tuple[str, ...] = ()


DOWNLOADS = {
    "mnist": Download(
        "https://ossci-datasets.s3.amazonaws.com/mnist/",
        {
            "train-images-idx3-ubyte.gz": "f68b3c2dcbeaaa9fbdd348bbdeb94873",
            "train-labels-idx1-ubyte.gz": "d53e105ee54ea40749a09fcbcd1e9432",
            "t10k-images-idx3-ubyte.gz": "9fb629c4189551a2d022fa330f9573f3",
            "t10k-labels-idx1-ubyte.gz": "ec29112dd5afa0611ce80d1b7f02629c",
        },
    ),
    "fashion-mnist": Download(
        "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/",
        {
            "train-images-idx3-ubyte.gz": "8d4fb7e6c68d591d4c3dfef9ec88bf0d",
            "train-labels-idx1-ubyte.gz": "25c81989df183df01b3e8a0aad5dffbe",
            "t10k-images-idx3-ubyte.gz": "bef4ecab320f06d8554ea6380940ec79",
            "t10k-labels-idx1-ubyte.gz": "bb300cfdad3c16e7a12a480ee83cd310",
        },
        classes=(
            *("T-shirt/top", "Trouser", "Pullover", "Dress", "Coat"),
            *("Sandal", "Shirt", "Sneaker", "Bag", "Ankle boot"),
        ),
    ),
    "caltech101": Download(
        "https://data.caltech.edu/records/mzrjq-6wc02/files/",
        {"caltech-101.zip": "3138e1922a9193bfa496528edbbc45d0"},
        inner_archive="caltech-101/101_ObjectCategories.tar.gz",
    ),
    "caltech256": Download(
        "https://data.caltech.edu/records/nyy15-4j048/files/",
        {"256_ObjectCategories.tar": "67b4f42ca05d46448c6bb8ecd2220f6d"},
    ),
}


def download(dataset: Download, folder: Path) -> None:
    """Fill `folder` with the data set's idx files or class folders."""
    import pooch  # slow to load, and needed once

    pooch.get_logger().setLevel("WARNING")
    for name, checksum in dataset.checksums.items():
        url = dataset.url + name
        try:
            pooch.retrieve(url, f"md5:{checksum}", name, folder, progressbar=True)
        except (OSError, ValueError) as error:
            reason = "its checksum is wrong" if "hash" in str(error) else type(error).__name__
            raise UserError(
                f"Cannot download {url} ({reason}). "
                "Try again, or fetch it yourself and set data.source to its folder."
            ) from None
        if dataset.inner_archive:
            with TemporaryDirectory(dir=folder) as outer:
                unpack(folder / name, Path(outer))
                unpack(Path(outer, dataset.inner_archive), folder)
        elif name.endswith(".tar"):
            unpack(folder / name, folder)
        else:
            continue
        (folder / name).unlink()
    if dataset.classes:
        (folder / IDX_CLASSES).write_text("\n".join(dataset.classes), encoding="utf-8")
