"""The image formats that are read, told apart by content."""

import warnings
from pathlib import Path

from PIL import Image, ImageFile
from pillow_heif import register_heif_opener

# Pillow's other plugins run outside programs (EPS) or claim files that are not pictures (HDF5).
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "BMP", "GIF", "JPEG2000", "PPM", "ICO")
FORMATS_BY_NAME = {".psd": ("PSD",), ".tga": ("TGA",)}

register_heif_opener()


def open_lazily(file: Path) -> ImageFile.ImageFile:
    """Read the header alone. The caller applies its own pixel limit."""
    Image.MAX_IMAGE_PIXELS = None
    warnings.filterwarnings("ignore", module=r"PIL\.")  # remarks on odd metadata
    return Image.open(file, formats=FORMATS + FORMATS_BY_NAME.get(file.suffix.lower(), ()))


def looks_like_image(file: Path) -> bool:
    try:
        open_lazily(file).close()
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None):  # the file cannot be read; Pillow's own errors have none
            raise
        return False
    return True
