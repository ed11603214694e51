import io

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageCms, ImageDraw, ImageOps

from pixgrove.images import decode
from pixgrove.images.decode import Unreadable, prepare


@pytest.fixture
def picture():
    """60 x 40, and unlike itself under every turn and mirror."""
    y, x = np.mgrid[:40, :60]
    return Image.fromarray(np.dstack([x * 4.3, y * 6.5, 255 - x * y / 10]).astype(np.uint8))


def shown(file):
    return np.asarray(Image.open(io.BytesIO(prepare(file).content)).convert("RGB"), float)


def assert_shows(file, expected, tolerance=3):
    expected = np.asarray(expected.convert("RGB"), float)
    assert shown(file).shape == expected.shape
    assert np.abs(shown(file) - expected).mean() < tolerance


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".tiff", ".avif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied_once(tmp_path, picture, suffix, orientation):
    exif = picture.getexif()
    exif[0x0112] = orientation
    picture.save(file := tmp_path / f"turned{suffix}", exif=exif.tobytes())
    upright = ImageOps.exif_transpose(picture)
    assert_shows(file, upright)
    assert (prepare(file).width, prepare(file).height) == upright.size


@pytest.mark.parametrize("kind", ["HEIF", "AVIF", "WEBP", "TIFF", "BMP", "JPEG2000", "JPEG"])
@pytest.mark.parametrize("name", ["PHOTO.JPG", "photo"])
def test_format_is_told_by_content(tmp_path, picture, kind, name):
    picture.save(tmp_path / name, kind)
    assert_shows(tmp_path / name, picture)


@pytest.mark.parametrize("bits", [8, 10, 12, 16])
@pytest.mark.parametrize("mode", ["L", "RGB"])
@pytest.mark.parametrize("write", [imagecodecs.imwrite, tifffile.imwrite])
def test_16_bit_files_fill_the_range_of_their_signal(tmp_path, picture, bits, mode, write):
    samples = np.asarray(picture.convert(mode)) / 255 * (2**bits - 1)
    file = tmp_path / ("deep.tif" if write is tifffile.imwrite else "deep.png")
    write(file, samples.round().astype(np.uint16))
    assert_shows(file, picture.convert(mode), tolerance=1)


@pytest.mark.parametrize("top", [1, 255])
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_float_images_survive_a_nan(tmp_path, picture, top, mode):
    samples = (np.asarray(picture.convert(mode)) / 255 * top).astype(np.float32)
    samples[0, 0] = np.nan
    tifffile.imwrite(
        file := tmp_path / "f.tif", samples, photometric="rgb" if mode == "RGB" else None
    )
    assert_shows(file, picture.convert(mode), tolerance=1)


@pytest.mark.parametrize(("ink", "paper"), [(0, 255), (255, 0)])
@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_line_art_on_transparency_stays_visible(tmp_path, ink, paper, mode):
    drawing = Image.new("RGBA", (40, 40), (ink, ink, ink, 0))
    ImageDraw.Draw(drawing).line((0, 20, 40, 20), (ink, ink, ink, 255), 5)
    drawing.convert(mode).save(file := tmp_path / "art.png")
    assert shown(file)[20, 20, 0] == pytest.approx(ink, abs=4)
    assert shown(file)[2, 2, 0] == paper


@pytest.mark.parametrize(("mode", "name"), [("CMYK", "a.jpg"), ("CMYK", "a.tif"), ("P", "a.gif")])
def test_cmyk_and_palettes_keep_their_colours(tmp_path, picture, mode, name):
    picture.convert(mode).save(tmp_path / name)
    assert_shows(tmp_path / name, picture.convert(mode))


def test_an_embedded_colour_profile_is_applied(tmp_path, picture):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    renamed = srgb.replace("sRGB".encode("utf-16-be"), "Swap".encode("utf-16-be"))
    swapped = renamed.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    picture.save(file := tmp_path / "a.png", icc_profile=swapped)
    assert_shows(file, Image.merge("RGB", picture.split()[::-1]))


@pytest.mark.parametrize("suffix", [".gif", ".tiff", ".webp", ".png"])
def test_the_first_frame_is_taken(tmp_path, picture, suffix):
    file = tmp_path / f"frames{suffix}"
    picture.save(file, save_all=True, append_images=[ImageOps.invert(picture)])
    assert_shows(file, picture, tolerance=6)


def test_a_stored_photo_is_small_and_loses_its_metadata(tmp_path):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (300, 400, 3), np.uint8))
    exif = noise.getexif()
    exif[0x013B] = "private"
    noise.save(file := tmp_path / "a.jpg", quality=100, exif=exif, comment="private")
    prepared = prepare(file)
    assert len(prepared.content) <= 40_000
    assert b"private" not in prepared.content
    assert (prepared.width, prepared.height) == (400, 300)


def test_bad_files_give_their_reason(tmp_path, picture):
    picture.resize((600, 400)).save(whole := tmp_path / "whole.jpg")
    contents = {"empty": b"", "truncated": whole.read_bytes()[:3000], "not an image": b"<html>"}
    for reason, content in contents.items():
        (tmp_path / "bad.jpg").write_bytes(content)
        with pytest.raises(Unreadable, match=reason):
            prepare(tmp_path / "bad.jpg")


def test_a_220_megapixel_panorama_is_read_and_a_larger_image_refused(tmp_path):
    Image.new("L", (44_000, 5_000), 90).save(file := tmp_path / "panorama.jpg")
    assert shown(file).mean() == pytest.approx(90, abs=2)
    Image.new("1", (20_000, decode.MAX_PIXELS // 20_000 + 1)).save(file := tmp_path / "huge.png")
    with pytest.raises(Unreadable, match="over the limit of 300 megapixels"):
        prepare(file)
