"""The one decoder: any image file to the small, upright, sRGB picture that is stored."""

import io
import math
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageChops, ImageCms, UnidentifiedImageError

from pixgrove.images import deep
from pixgrove.images.formats import open_lazily
from pixgrove.images.inventory import RAW_NAME

MAX_PIXELS = 300_000_000
STORED_PIXELS = 256 * 256
STORED_BYTES = 40_000
LOSSLESS_PIXELS = 96 * 96
JPEG_QUALITIES = (92, 85, 75, 60, 40)
UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class Unreadable(Exception):
    """A file that gives no picture. The message is the reason."""


@dataclass(frozen=True)
class Prepared:
    content: bytes  # a JPEG or PNG file, without the original's metadata
    width: int  # of the upright original
    height: int
    channels: int


def prepare(file: Path) -> Prepared:
    try:
        picture, width, height = _decode(file)
    except Unreadable, MemoryError:
        raise
    except Exception as error:  # decoders raise almost anything at damaged data
        detail = getattr(error, "strerror", None) or " ".join(str(error).split())
        raise Unreadable(f"truncated or unreadable: {detail}") from None
    return Prepared(_compress(picture), width, height, len(picture.getbands()))


def _decode(file: Path) -> tuple[Image.Image, int, int]:
    if file.stat().st_size == 0:
        raise Unreadable("empty file")
    if RAW_NAME.search(file.name):
        raise Unreadable("camera RAW: export it as JPEG or TIFF")
    try:
        image = open_lazily(file)
    except UnidentifiedImageError:
        if not (size := deep.tiff_size(file)):
            raise Unreadable("not an image in a format that pixgrove reads") from None
        _check_size(*size)
        return _shown(deep.to_8_bits(deep.tiff_samples(file)), None), *size

    with image:
        _check_size(*image.size)
        size = image.size
        image.draft(None, _stored_size(*size))  # JPEG decodes at down to an eighth of its size
        samples = deep.deep_samples(image, file)
        picture = image if samples is None else deep.to_8_bits(samples)
        picture.load()
        # After loading, as Pillow turns a TIFF itself then, and drops the tag.
        turn = UPRIGHT.get(_orientation(image))
        size = size if image.format in ("JPEG", "MPO") else picture.size
        picture = _shown(picture, image.info.get("icc_profile"))
    if turn is None:
        return picture, *size
    keeps_sides = turn in (UPRIGHT[2], UPRIGHT[3], UPRIGHT[4])
    return picture.transpose(turn), *(size if keeps_sides else (size[1], size[0]))


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Unreadable(
            f"{width} x {height} is over the limit of {MAX_PIXELS // 10**6} megapixels"
        )


def _orientation(image: Image.Image) -> int:
    try:
        return image.getexif().get(ExifTags.Base.Orientation, 1)
    except SyntaxError, ValueError:  # a viewer shows a photo whose metadata is damaged
        return 1


def _stored_size(width: int, height: int) -> tuple[int, int]:
    scale = min(1, math.sqrt(STORED_PIXELS / (width * height)), 4096 / max(width, height))
    return max(1, round(width * scale)), max(1, round(height * scale))


def _shown(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Small and opaque, in sRGB, or in grey when it has no colour."""
    if image.has_transparency_data:
        image = image.convert("RGBA")
    elif image.mode not in ("L", "RGB", "CMYK"):
        image = image.convert("L" if image.mode == "1" else "RGB")
    image = image.resize(_stored_size(*image.size), Image.Resampling.BICUBIC, reducing_gap=2)
    if profile and (transform := _to_srgb(profile, image.mode)):
        image = transform.apply(image)
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, _backdrop(image)), image)
    if image.mode not in ("L", "RGB"):
        image = image.convert("RGB")
    middle = image.getpixel((image.width // 2, image.height // 2))
    if isinstance(middle, tuple) and len(set(middle)) == 1:  # most photos show their colour there
        red, green, blue = image.split()
        if not any(ImageChops.difference(green, other).getbbox() for other in (red, blue)):
            image = green
    image.info.clear()
    return image


def _backdrop(image: Image.Image) -> str:
    """White, unless the drawing is itself white and would vanish."""
    opacity = np.asarray(image.getchannel("A"))
    visible = np.asarray(image.convert("L"))[opacity > 32]
    return "black" if visible.size and opacity.min() < 32 and visible.min() > 224 else "white"


@lru_cache(maxsize=32)
def _to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None where the profile changes nothing, is damaged or does not fit: viewers ignore those."""
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if mode == "L" or (source.profile.profile_description or "").startswith("sRGB"):
            return None
        target = "RGBA" if mode == "RGBA" else "RGB"
        srgb = ImageCms.createProfile("sRGB")
        return ImageCms.buildTransform(source, srgb, mode, target, flags=ImageCms.Flags.NOCACHE)
    except OSError, ImageCms.PyCMSError:
        return None


def _compress(picture: Image.Image) -> bytes:
    if picture.width * picture.height <= LOSSLESS_PIXELS:
        picture.save(buffer := io.BytesIO(), "PNG", compress_level=1)
        return buffer.getvalue()
    for quality in JPEG_QUALITIES:
        picture.save(buffer := io.BytesIO(), "JPEG", quality=quality)
        if buffer.tell() <= STORED_BYTES:
            break
    return buffer.getvalue()
