"""Pictures that people upload: checked, turned upright, made small, and freed of where and how they were taken."""

import io
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import IO, Any
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models.fields.files import FieldFile
from django.http import HttpResponse
from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from core.errors import NotFound

MAX_MEGABYTES = 15
MAX_BYTES = MAX_MEGABYTES * 1024 * 1024
MAX_MEGAPIXELS = 64
LONGEST_SIDE = 2400
FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
ACCEPT = "image/jpeg,image/png,image/webp,image/gif"
"""For a file input. An iPhone converts its HEIC photos to JPEG when it sees this."""


@dataclass(frozen=True)
class Photo:
    """A JPEG that holds pixels and nothing else."""

    jpeg: bytes
    width: int
    height: int

    def store(self, field: FieldFile) -> None:
        """Writes the file under a name that tells nothing, and does not save the row."""
        field.save(f"{uuid4()}.jpg", ContentFile(self.jpeg), save=False)


def clean(upload: IO[bytes] | Any, *, longest_side: int = LONGEST_SIDE) -> Photo:
    """Takes an uploaded or open file. Raises ValidationError for one that is too large or is no picture."""
    raw = upload.read(MAX_BYTES + 1)
    if len(raw) > MAX_BYTES:
        raise too_large()
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(raw), formats=FORMATS) as image:
            if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
                raise _too_many_pixels()
            return _encoded(image, longest_side)
    except Image.DecompressionBombError:
        raise _too_many_pixels() from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise ValidationError(_("This is not a picture that Weilu can read. Use JPEG, PNG, WebP or GIF.")) from None


def too_large() -> ValidationError:
    return ValidationError(_("A photo may be %(limit)d MB at most.") % {"limit": MAX_MEGABYTES})


def respond(field: FieldFile) -> HttpResponse:
    """Check access first: storage is never served directly."""
    if not field:
        raise NotFound
    try:
        with field.open("rb") as file:
            return HttpResponse(file.read(), content_type="image/jpeg")
    except FileNotFoundError:
        raise NotFound from None


def discard(names: Iterable[str]) -> None:
    """Deletes stored files once the transaction that deletes their rows has committed."""
    for name in filter(None, names):
        transaction.on_commit(partial(default_storage.delete, name))


def _encoded(image: Image.Image, longest_side: int) -> Photo:
    image.draft("RGB", (longest_side, longest_side))
    upright = ImageOps.exif_transpose(image)
    if upright.mode.startswith("I"):
        # A 16-bit scan would be clipped to white.
        upright = upright.point(lambda level: level / 256)
    upright = upright.convert("RGBA" if upright.has_transparency_data else "RGB")
    upright.thumbnail((longest_side, longest_side))
    # A new image inherits no EXIF, XMP or comment.
    plain = Image.new("RGB", upright.size, "white")
    plain.paste(upright, mask=upright if upright.mode == "RGBA" else None)
    jpeg = io.BytesIO()
    plain.save(jpeg, "JPEG", quality=86)
    return Photo(jpeg.getvalue(), *plain.size)


def _too_many_pixels() -> ValidationError:
    return ValidationError(_("A photo may have %(limit)d million pixels at most.") % {"limit": MAX_MEGAPIXELS})
