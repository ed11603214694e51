"""Images with more than 8 bits a sample, brought to 8 as a scientific viewer shows them."""

import logging
from pathlib import Path

import numpy as np
from PIL import Image, ImageFile

SENSOR_BITS = (8, 10, 12, 14, 16)
TIFF_BITS = 258
TIFF_MAGIC = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")


def deep_samples(image: ImageFile.ImageFile, file: Path) -> np.ndarray | None:
    """All the bits of a deep image, or None for an ordinary one.

    Pillow keeps only the top 8 bits of a colour image, where 12 bits of signal are nearly black.
    """
    if image.format == "PNG" and ";16" in str(image.tile[0].args):
        import imagecodecs

        logging.getLogger("imagecodecs").setLevel(logging.ERROR)  # it remarks on interlacing
        return imagecodecs.png_decode(file.read_bytes())
    if image.mode.startswith(("I", "F")):
        return np.asarray(image)
    tags = getattr(image, "tag_v2", {})
    if image.mode in ("RGB", "RGBA") and max(tags.get(TIFF_BITS, [8])) > 8:
        return tiff_samples(file)
    return None


def tiff_size(file: Path) -> tuple[int, int] | None:
    """Width and height, if this is a TIFF file. Pillow cannot open those with float colour."""
    with file.open("rb") as opened:
        if opened.read(4) not in TIFF_MAGIC:
            return None
    import tifffile

    with tifffile.TiffFile(file) as tiff:
        return tiff.pages.first.imagewidth, tiff.pages.first.imagelength


def tiff_samples(file: Path) -> np.ndarray:
    import tifffile

    with tifffile.TiffFile(file) as tiff:
        page = tiff.pages.first
        samples = page.asarray()
        return np.moveaxis(samples, 0, -1) if page.axes == "SYX" else samples


def to_8_bits(samples: np.ndarray) -> Image.Image:
    """(height, width), or with 2 to 4 channels, of which a second or fourth is opacity."""
    samples = np.atleast_3d(samples)
    if samples.shape[2] > 4:
        raise ValueError(f"{samples.shape[2]} bands, where at most 4 can be shown")
    colours = 1 if samples.shape[2] < 3 else 3
    opaque = np.iinfo(samples.dtype).max if samples.dtype.kind in "iu" else 1
    shown = np.empty(samples.shape, np.uint8)
    shown[..., :colours] = _scaled(samples[..., :colours], *_range(samples[..., :colours]))
    shown[..., colours:] = _scaled(samples[..., colours:], 0, opaque)
    return Image.fromarray(shown[..., 0] if samples.shape[2] == 1 else shown)


def _range(samples: np.ndarray) -> tuple[float, float]:
    """The smallest usual range that holds the signal, so that brightness stays comparable."""
    floating = samples.dtype.kind == "f"
    finite = samples[np.isfinite(samples)] if floating else samples
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0, 0)
    if floating and low >= -0.1 and high <= 1.1:  # filters overshoot a little
        return 0, 1
    if floating and low >= 0 and high < 32:  # neither 0..1 nor counts
        return 0, high
    tops = [2**bits - 1 for bits in SENSOR_BITS if low >= 0 and high < 2**bits]
    return (0, tops[0]) if tops else (low, max(high, low + 1e-30))


def _scaled(samples: np.ndarray, low: float, high: float) -> np.ndarray:
    values = np.nan_to_num(samples.astype(np.float32), copy=False, nan=low, posinf=high, neginf=low)
    values -= low
    values *= 255 / ((high - low) or 1)
    return values.clip(0, 255, out=values).round(out=values)
