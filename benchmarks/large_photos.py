"""Ingest of 12-megapixel JPEGs, beside torchvision's ImageFolder with a worker for each core."""

from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.cleaning import ingested
from benchmarks.inputs import photos
from benchmarks.race import Track, race, race_table
from pixgrove.parallel import CORES, parallel_map

PHOTOS, SIZE = 100, (4000, 3000)


def image_folder(track: Track) -> str:
    from torch.utils.data import DataLoader
    from torchvision import datasets, transforms

    steps = transforms.Compose([transforms.Resize((224, 224)), transforms.ToTensor()])
    with track.timed():
        images = datasets.ImageFolder(track.work / "photos", steps)
        return f"{sum(len(b) for b, _ in DataLoader(images, 10, num_workers=CORES))} decoded"


def ours(track: Track) -> str:
    with track.timed():
        return f"{len(ingested(track.work / 'photos', track.work)[0])} hashed, decoded and stored"


def run(track: Track) -> str:
    (folder := track.work / "photos" / "all").mkdir(parents=True)
    grain = np.random.default_rng(0).normal(0, 3, (*SIZE[::-1], 1)).astype(np.int16)

    def enlarge(file: Path) -> int:
        """With a sensor's grain, which gives the file a real photo's size."""
        pixels = np.asarray(Image.open(file).convert("RGB").resize(SIZE)) + grain
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(folder / file.name, quality=90)
        return (folder / file.name).stat().st_size

    size = np.mean(list(parallel_map(enlarge, photos(track.data / "caltech256", PHOTOS))))
    contenders = {"ImageFolder": (image_folder,), "pixgrove": (ours,)}
    return race_table(race(track, f"{PHOTOS} JPEGs of {size / 1e6:.1f} MB", contenders))
