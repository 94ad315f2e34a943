"""Photos, copied to where the book is made, at the size that print needs."""

import math
from collections.abc import Iterable
from pathlib import Path
from uuid import UUID

from PIL import Image

from stories.album.models import Photo

LONGEST_SIDE = 1500
"""At least 230 pixels to the inch across a large-print page, and 340 across an ordinary one."""
PIXELS_IN_ALL = 200_000_000
"""Typst holds every picture unpacked, so those of a very full book are made smaller."""


def copy(photos: Iterable[Photo], folder: Path) -> dict[UUID, tuple[str, int, int]]:
    """The file's name, width and height, by the photo's id. One whose file is gone is passed over."""
    wanted = set(photos)
    side = min(LONGEST_SIDE, math.isqrt(PIXELS_IN_ALL // max(len(wanted), 1)))
    copied = {}
    for photo in wanted:
        name = f"photo-{photo.pk.hex}.jpg"
        try:
            with photo.image.open("rb") as file, Image.open(file) as image:
                image.thumbnail((side, side))
                image.save(folder / name, quality=88)
                copied[photo.pk] = (name, *image.size)
        except FileNotFoundError:
            continue
    return copied
