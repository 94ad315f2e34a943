"""Files that are no transcript, named by their first bytes."""

import re

from companion.imports.lines import Unreadable

_COMPOUND = b"\xd0\xcf\x11\xe0"
_BINARY = {
    "pdf": re.compile(rb"\s*%PDF-"),
    "photo": re.compile(
        rb"(?s)\xff\xd8\xff|\x89PNG|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|BM....\x00{4}|....ftyp(?:hei[cxms]|mif1|msf1|avif)"
    ),
    "archive": re.compile(rb"Rar!\x1a|7z\xbc\xaf|\x1f\x8b\x08|BZh\d1AY|\xfd7zXZ"),
}
_MARKUP = {
    "RTF": ("other_document", re.compile(r"\{\\rtf")),
    "HTML": ("other_document", re.compile(r"(?i)<!doctype html|<html|MIME-Version:")),
    "XML": ("data", re.compile(r"<\?xml")),
    "JSON": ("data", re.compile(r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*"[^"\n]*"\s*[,\]]')),
    "ASS": ("data", re.compile(r"\[Script Info\]")),
}


def is_zip(data: bytes) -> bool:
    return data[:4] in (b"PK\x03\x04", b"PK\x05\x06")


def refuse_binary(data: bytes) -> None:
    for cause, signature in _BINARY.items():
        if signature.match(data[:1024]):
            raise Unreadable(cause)
    if data.startswith(_COMPOUND):
        streams = {"EncryptedPackage": "encrypted", "WordDocument": "old_word", "Workbook": "spreadsheet"}
        raise Unreadable(
            next((cause for name, cause in streams.items() if name.encode("utf-16-le") in data), "old_word")
        )


def refuse_text(text: str) -> None:
    opening = text[:4000].lstrip()
    for name, (cause, signature) in _MARKUP.items():
        if signature.match(opening):
            raise Unreadable(cause, format=name)
    lost = sum(map(len, re.findall(r"[?\ufffd]{3,}", opening)))
    if lost > max(5, len(opening) / 5):
        raise Unreadable("lost_characters")
