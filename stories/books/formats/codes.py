"""QR codes, black on white with a full quiet zone, and with room for a crease or a stain."""

import io

import segno


def image(link: str, kind: str) -> bytes:
    picture = io.BytesIO()
    segno.make_qr(link, error="m").save(picture, kind=kind, scale=8, border=4, light="white")
    return picture.getvalue()
