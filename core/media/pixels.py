"""From whatever a camera or scanner wrote to upright 8-bit sRGB."""

import io

import numpy as np
from PIL import Image, ImageCms, ImageOps

_SRGB = ImageCms.createProfile("sRGB")


def plain(image: Image.Image, longest_side: int) -> Image.Image:
    """A new image, which inherits no EXIF, XMP or comment. It is made small early, to spare memory."""
    profile = image.info.get("icc_profile")
    scale = min(longest_side / max(image.size), 1)
    image.draft(None, (max(round(image.width * scale), 1), max(round(image.height * scale), 1)))
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith(("I", "F")):
        image = _eight_bit(image)
    elif image.has_transparency_data:
        image = image.convert("RGBA")
    elif image.mode in ("1", "P"):
        # These cannot be scaled smoothly.
        image = image.convert("L" if image.mode == "1" else "RGB")
    image.thumbnail((longest_side, longest_side))
    sheet = Image.new("RGB", image.size, "white")
    sheet.paste(_in_srgb(image, profile), mask=image if image.mode == "RGBA" else None)
    return sheet


def _eight_bit(scan: Image.Image) -> Image.Image:
    """Converting would clip it to white. A scanner may use only 12 or 14 of its 16 bits."""
    levels = np.asarray(scan)
    brightest = float(np.nanmax(levels))
    white = next((top for top in (1, 255, 4095, 16383, 65535) if brightest <= top), brightest)
    grey = np.empty(levels.shape, np.uint8)
    for row, values in enumerate(levels):
        grey[row] = np.clip(np.nan_to_num(values) * (255 / white) + 0.5, 0, 255)
    return Image.fromarray(grey)


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Dropping a phone's or a print shop's profile unapplied would shift the colours."""
    if profile:
        try:
            source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            return ImageCms.profileToProfile(image, source, _SRGB, outputMode="RGB") or image
        except (OSError, ImageCms.PyCMSError):
            pass
    return image.convert("RGB")
