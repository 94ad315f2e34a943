"""Telling what a file is from its bytes, and getting its sheets with no ID number left in them."""

import io
import json
import re
import subprocess
import sys
import zlib
from pathlib import Path
from zipfile import BadZipFile

from core.media import zips
from core.roster.reader import markup, scrubbing, separated, shapes
from core.roster.reader.shapes import MEGABYTE, Sheet, Unreadable
from providers.decoding import NotText, decode_text

OLE = b"\xd0\xcf\x11\xe0"
OTHER_KINDS = {
    "pdf": re.compile(rb"%PDF"),
    "picture": re.compile(rb"\xff\xd8\xff|\x89PNG|GIF8|RIFF....WEBP|....ftyp(?:hei|mif)", re.DOTALL),
    "document": re.compile(rb"\{\\rtf"),
    "other_kind": re.compile(rb"MIME-Version:|\s*(?:\[\s*)?\{\s*\""),
}
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]{0,80}?\br="([A-Z]{1,3})(\d{1,7})"[^<>]{0,80}>\s*<(?:\w+:)?(?:v|is)>')
MOST_SECONDS = 30


def load(data: bytes) -> list[Sheet]:
    if len(data) > shapes.MOST_MEGABYTES * MEGABYTE:
        raise Unreadable("too_large")
    sheets = [sheet for sheet in _sheets(data) if sheet.lines]
    if sum(len(sheet.lines) for sheet in sheets) > shapes.MOST_ROWS:
        raise Unreadable("too_many_rows")
    if len(sheets) > shapes.MOST_SHEETS:
        raise Unreadable("too_many_sheets")
    if any(any(cells[shapes.MOST_COLUMNS :]) for sheet in sheets for _number, cells in sheet.lines):
        raise Unreadable("too_many_columns")
    if not (sheets := [sheet for sheet in map(scrubbing.scrubbed, sheets) if sheet.lines]):
        raise Unreadable("empty")
    return sheets


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _sheets(data: bytes) -> list[Sheet]:
    if data.startswith(b"PK\x03\x04"):
        _check_package(data)
        return _workbook(data)
    if data.startswith(OLE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise Unreadable("password")
        if "WordDocument".encode("utf-16-le") in data and "Workbook".encode("utf-16-le") not in data:
            raise Unreadable("document")
        return _workbook(data)
    if kind := next((kind for kind, start in OTHER_KINDS.items() if start.match(data)), None):
        raise Unreadable(kind)
    try:
        text = decode_text(data)
    except NotText:
        raise Unreadable("other_kind") from None
    return markup.sheets(text) if markup.is_markup(text) else [separated.sheet(text)]


def _check_package(data: bytes) -> None:
    try:
        with zips.opened(io.BytesIO(data)) as package:
            names = set(package.namelist())
            if sum(entry.file_size for entry in package.infolist()) > shapes.MOST_UNPACKED_MEGABYTES * MEGABYTE:
                raise Unreadable("unpacks_too_large")
            if not WORKBOOK_PARTS & {name.lower().replace("\\", "/") for name in names}:
                raise Unreadable("document" if "word/document.xml" in names else "other_kind")
            # Reading each part checks its checksum, and that it is no larger than it declares.
            for entry in package.infolist():
                with package.open(entry) as part:
                    content = part.read(entry.file_size + 1)
                if "worksheets/" in entry.filename:
                    _check_range(content)
    except (zips.TooManyFiles, zips.UnusualPacking):
        raise Unreadable("other_kind") from None
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise Unreadable("damaged") from None


def _check_range(sheet: bytes) -> None:
    """Calamine would set memory aside for the whole rectangle. Cells that are only formatted do not count."""
    last_row, last_column = 0, b"A"
    for cell in FILLED_CELL.finditer(sheet):
        last_row = max(last_row, int(cell[2]))
        if (len(cell[1]), cell[1]) > (len(last_column), last_column):
            last_column = cell[1]
    width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(last_column)))
    if last_row * width > shapes.MOST_CELLS:
        raise Unreadable("far_cell", f"{last_column.decode()}{last_row}")


def _workbook(data: bytes) -> list[Sheet]:
    program = Path(__file__).with_name("workbook.py")
    command = [sys.executable, "-P", str(program), str(shapes.MOST_ROWS), str(shapes.MOST_CELLS)]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=MOST_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise Unreadable("too_heavy") from None
    if done.returncode:
        raise Unreadable("too_heavy" if b"memory allocation" in done.stderr else "damaged")
    match json.loads(done.stdout):
        case {"refusal": code, "end": [row, column]}:
            raise Unreadable(code, f"{column_letters(column)}{row + 1}")
        case {"refusal": code}:
            raise Unreadable(code)
        case answer:
            return [Sheet(**sheet) for sheet in answer["sheets"]]
