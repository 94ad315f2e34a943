"""Pictures that people upload: checked, turned upright, made small, and freed of where and how they were taken."""

import io
import struct
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO, Any
from uuid import uuid4

import pi_heif
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.db.models.fields.files import FieldFile
from django.http import HttpResponse
from django.utils.translation import gettext as _
from PIL import Image, UnidentifiedImageError
from PIL.ExifTags import Base as Tag

from core.errors import NotFound
from core.media import files, pixels

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)

MEGABYTE = 1024 * 1024
MAX_MEGABYTES = 15
"""For a photo sent along with a note or a question."""
MAX_BYTES = MAX_MEGABYTES * MEGABYTE
MAX_SCAN_MEGABYTES = 400
"""For the album. An uncompressed 16-bit scan of 50 megapixels takes 300 MB."""
MAX_MEGAPIXELS = 120
LONGEST_SIDE = 2400
THUMBNAIL_SIDE = 600
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "HEIF", "TIFF", "BMP")
ACCEPT = "image/*,.heic,.heif,.tif,.tiff,.bmp"
"""For a file input. Windows does not know that some of these are images."""
HEAD_BYTES = 32
_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG\r\n", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1", b"avif", b"avis")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, LookupError, struct.error)


@dataclass(frozen=True)
class Photo:
    """A JPEG that holds pixels and nothing else."""

    jpeg: bytes
    width: int
    height: int

    def store(self, field: FieldFile) -> None:
        """Writes the file under a name that tells nothing, and does not save the row."""
        field.save(f"{uuid4()}.jpg", ContentFile(self.jpeg), save=False)


def is_picture(head: bytes) -> bool:
    """By a file's first `HEAD_BYTES`, whatever its name."""
    return (
        head.startswith(_SIGNATURES)
        or (head[:4], head[8:12]) == (b"RIFF", b"WEBP")
        or (head[:2], head[6:10]) == (b"BM", bytes(4))
        or (head[4:8] == b"ftyp" and head[8:12] in _BRANDS)
    )


def clean(upload: IO[bytes] | Any, *, longest_side: int = LONGEST_SIDE, most_megabytes: int = MAX_MEGABYTES) -> Photo:
    """Takes an uploaded or open file. Raises ValidationError, naming the cause, for one that cannot be kept."""
    if upload.seek(0, io.SEEK_END) > most_megabytes * MEGABYTE:
        raise too_large(most_megabytes)
    upload.seek(0)
    head = upload.read(HEAD_BYTES)
    upload.seek(0)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(upload, formats=FORMATS) as image:
            if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
                raise _too_many_pixels()
            if _is_raw(image, head):
                raise ValidationError(_("This is a camera’s RAW file. Save it as a JPEG first."))
            return _encoded(pixels.plain(image, longest_side))
    except Image.DecompressionBombError:
        raise _too_many_pixels() from None
    except UnidentifiedImageError:
        raise (_damaged() if is_picture(head) else _no_picture(head)) from None
    except _DAMAGE:
        raise _damaged() from None


def too_large(megabytes: int = MAX_MEGABYTES) -> ValidationError:
    return ValidationError(_("A photo may be %(limit)d MB at most.") % {"limit": megabytes})


def respond(field: FieldFile, *, small: bool = False) -> HttpResponse:
    """Check access first: storage is never served directly."""
    if not field:
        raise NotFound
    try:
        with field.open("rb") as file:
            jpeg = clean(file, longest_side=THUMBNAIL_SIDE).jpeg if small else file.read()
    except FileNotFoundError:
        raise NotFound from None
    return HttpResponse(jpeg, content_type="image/jpeg")


def discard(names: Iterable[str]) -> None:
    """Deletes stored files once the transaction that deletes their rows has committed."""
    files.discard(names)


def _encoded(plain: Image.Image) -> Photo:
    jpeg = io.BytesIO()
    plain.save(jpeg, "JPEG", quality=86)
    return Photo(jpeg.getvalue(), *plain.size)


def _is_raw(image: Image.Image, head: bytes) -> bool:
    """It opens as a TIFF, but gives only its small preview."""
    tags = image.getexif() if image.format == "TIFF" else None
    return tags is not None and (head[8:10] == b"CR" or Tag.DNGVersion in tags or tags.get(Tag.NewSubfileType) == 1)


def _no_picture(head: bytes) -> ValidationError:
    if not head:
        return ValidationError(_("This file is empty."))
    if head.startswith(b"%PDF"):
        return ValidationError(_("This is a PDF. Have the scanner save it as JPEG or TIFF."))
    if head[4:8] == b"ftyp":
        return ValidationError(_("This is a video or a recording, not a photo."))
    return ValidationError(_("This is not a picture that Weilu can read. Use JPEG, HEIC, PNG, TIFF, BMP, WebP or GIF."))


def _damaged() -> ValidationError:
    return ValidationError(_("This picture is damaged or cut short. Copy it again from where it came."))


def _too_many_pixels() -> ValidationError:
    return ValidationError(_("A photo may have %(limit)d million pixels at most.") % {"limit": MAX_MEGAPIXELS})
