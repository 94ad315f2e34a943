"""What cameras and scanners write, and what is no picture at all."""

import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from django.core.exceptions import ValidationError
from django.utils import translation
from PIL import Image, ImageCms

from core.media import photos
from stories.album.keeping import picture_in

# Red beside blue, to be turned a quarter clockwise, with a camera's name and a place. Written by libheif.
HEIC = (Path(__file__).parent / "turned.heic").read_bytes()
RED, BLUE = (255, 0, 0), (0, 0, 255)


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def cleaned(content):
    assert photos.is_picture(content[: photos.HEAD_BYTES])
    return Image.open(io.BytesIO(picture_in(io.BytesIO(content)).jpeg))


def red_beside_blue():
    image = Image.new("RGB", (128, 64), BLUE)
    image.paste(RED, (0, 0, 64, 64))
    return image


def on_its_side(kind):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "ExampleCam"
    exif.get_ifd(0x8825).update({1: "N", 2: (29.0, 52.0, 0.0)})
    return saved(red_beside_blue(), kind, exif=exif.tobytes())


def png_claiming(width, height):
    png = bytearray(saved(Image.new("L", (1, 1)), "PNG"))
    png[16:24] = struct.pack(">II", width, height)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    return bytes(png)


@pytest.mark.parametrize("kind", ["HEIC", "JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
def test_it_is_turned_upright_once_and_tells_nothing_of_where_it_was_taken(kind):
    image = cleaned(HEIC if kind == "HEIC" else on_its_side(kind))
    assert image.size == (64, 128)
    assert image.getpixel((32, 16)) == pytest.approx(RED, abs=30)
    assert image.getpixel((32, 112)) == pytest.approx(BLUE, abs=30)
    assert not image.getexif() and [name for name, _data in image.applist] == ["APP0"]


@pytest.mark.parametrize(
    ("mode", "kind"),
    [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("RGB", "BMP"), ("P", "BMP"), ("P", "GIF"), ("RGBA", "TIFF"), ("P", "PNG")],
)
def test_a_scan_keeps_its_colours(mode, kind):
    image = cleaned(saved(red_beside_blue().convert(mode), kind))
    assert image.getpixel((16, 32)) == pytest.approx(RED, abs=12)
    assert image.getpixel((112, 32)) == pytest.approx(BLUE, abs=12)


@pytest.mark.parametrize(
    ("dtype", "white", "kind"),
    [("<u2", 65535, "PNG"), ("<u2", 65535, "TIFF"), (">u2", 65535, "TIFF"), ("<u2", 4095, "TIFF"), ("f", 1, "TIFF")],
)
def test_a_deep_scan_keeps_its_greys(dtype, white, kind):
    ramp = np.tile(np.linspace(0, white, 256), (32, 1)).astype(dtype)
    image = cleaned(saved(Image.fromarray(ramp), kind))
    assert [image.getpixel((x, 16))[0] for x in (20, 128, 240)] == pytest.approx([20, 128, 240], abs=4)


def test_a_colour_profile_is_applied_and_a_broken_one_ignored():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"____").replace(b"bXYZ", b"rXYZ").replace(b"____", b"bXYZ")
    for profile, expected in (swapped, BLUE), (b"no profile", RED):
        image = cleaned(saved(red_beside_blue(), "JPEG", icc_profile=profile))
        assert image.getpixel((16, 32)) == pytest.approx(expected, abs=12)


def test_fifty_megapixels_are_taken_and_made_small():
    assert cleaned(saved(Image.new("L", (8700, 5800), 90), "JPEG")).size == (2400, 1600)


def test_a_scan_far_larger_than_a_note_takes_is_kept():
    scan = saved(Image.new("RGB", (2400, 2400)), "BMP")
    assert len(scan) > photos.MAX_BYTES and cleaned(scan).size == (2400, 2400)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.7", "PDF"),
        (b"\0\0\0\x18ftypqt  " + bytes(40), "video"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a picture"),
        (saved(Image.effect_noise((200, 200), 60), "JPEG")[:4000], "cut short"),
        (saved(red_beside_blue(), "TIFF")[:3000], "cut short"),
        (HEIC[:-40], "cut short"),
        (HEIC[:100], "cut short"),
        (saved(red_beside_blue(), "TIFF", tiffinfo={254: 1}), "RAW"),
        (png_claiming(12_000, 11_000), "120 million"),
        (png_claiming(100_000, 100_000), "120 million"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(content, cause):
    with translation.override("en"), pytest.raises(ValidationError, match=cause):
        picture_in(io.BytesIO(content))


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.tif").open("w+b") as file, translation.override("en"):
        file.truncate(photos.MAX_SCAN_MEGABYTES * photos.MEGABYTE + 1)
        with pytest.raises(ValidationError, match="400 MB"):
            picture_in(file)
