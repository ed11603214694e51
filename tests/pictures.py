"""Images and vectors with planted structure."""

import gzip

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw

from pixgrove.labels import Labels


def stripes(kind, seed, side=100):
    """Noisy stripes, whose direction and tint depend on `kind`, over a scene of their own."""
    generator = np.random.default_rng([kind, seed])
    y, x = np.mgrid[:side, :side] / side
    angle = kind * np.pi / 3
    wave = np.sin(25 * (x * np.cos(angle) + y * np.sin(angle)) + generator.uniform(0, 6))
    own = np.asarray(scene([kind, seed], (side, side)).convert("L"))[..., None]
    pixels = own + 40 * wave[..., None] + 60 * np.eye(3)[kind % 3]
    noisy = pixels + generator.normal(0, 10, (side, side, 3))
    return Image.fromarray(noisy.clip(0, 255).astype(np.uint8))


def write_classes(folder, counts, first_seed=0):
    for kind, (name, count) in enumerate(counts.items()):
        (folder / name).mkdir(parents=True, exist_ok=True)
        for seed in range(first_seed, first_seed + count):
            stripes(kind, seed).save(folder / name / f"{kind}-{seed}.jpg")


def idx_bytes(array):
    header = np.array([0x800 + array.ndim, *array.shape], ">u4").tobytes()
    return gzip.compress(header + array.astype(np.uint8).tobytes())


def blobs(classes, per_class, width, seed, apart=1.0):
    generator = np.random.default_rng(seed)
    codes = generator.permutation(np.repeat(np.arange(classes), per_class))
    centres = generator.normal(0, apart, (classes, width))
    return (centres[codes] + generator.normal(size=(len(codes), width))).astype(np.float32), codes


def labels_for(codes):
    splits = np.resize(["train", "train", "train", "val", "test"], len(codes))
    return Labels.of(pd.DataFrame({"label": [f"class {c}" for c in codes], "split": splits}))


def changed(params, **changes):
    """A copy of `params` with some values replaced, checked anew."""
    values = params.model_dump()
    for key, value in changes.items():
        values[key] = values[key] | value if isinstance(value, dict) else value
    return type(params).model_validate(values)


def scene(seed, size=(160, 120), layout=None):
    """Sharp shapes of many sizes. Scenes of one `layout` share their broad shapes only."""
    generator = np.random.default_rng(seed)
    broad = np.random.default_rng(np.append(1, seed if layout is None else layout))
    image = Image.fromarray(broad.integers(30, 170, (3, 4, 3), np.uint8)).resize(size)
    pen = ImageDraw.Draw(image, "RGBA")
    for x, y, reach in generator.uniform(0, [*size, 16], (120, 3)):
        colour = *generator.integers(0, 200, 3).tolist(), 110
        pen.rectangle([x - reach, y - reach / 2, x + reach / 2, y + reach], colour)
    return image
