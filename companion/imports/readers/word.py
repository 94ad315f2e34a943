"""The text of a .docx as Word shows it: tracked deletions, comments, page headers and field codes left out."""

import re
import zlib
from typing import IO, NoReturn
from xml.parsers import expat
from zipfile import BadZipFile, ZipInfo

from companion.imports.lines import Unreadable
from companion.imports.readers import tables
from core.media import zips

MEGABYTE = 1024 * 1024
UNPACKED = 512 * MEGABYTE
HARMLESS = 20 * MEGABYTE
"""Past this size, a document that packs better than any writing does is a zip bomb."""
BEST_PACKING = 500
DEEPEST = 200
_BODY = re.compile(r"word/document\d*\.xml")
_UNSEEN = {"del", "moveFrom", "Fallback", "rt", "pPr"}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_FAULTS = (BadZipFile, zlib.error, EOFError, OSError, ValueError, LookupError, RuntimeError, expat.ExpatError)


def body(file: IO[bytes]) -> ZipInfo:
    """From the ZIP's directory alone, and so at once. Python unpacks no more than the directory declares."""
    try:
        with zips.opened(file) as archive:
            entries = archive.infolist()
    except (zips.TooManyFiles, zips.UnusualPacking):
        raise Unreadable("archive") from None
    except _FAULTS:
        raise Unreadable("damaged") from None
    if not (found := next((entry for entry in entries if _BODY.fullmatch(entry.filename)), None)):
        raise _other({entry.filename for entry in entries})
    if found.flag_bits & 1:
        raise Unreadable("encrypted")
    if found.file_size > min(UNPACKED, max(HARMLESS, BEST_PACKING * found.compress_size)):
        raise Unreadable("zip_bomb", megabytes=found.file_size // MEGABYTE)
    return found


def text_of(file: IO[bytes], most: int) -> str:
    """Streamed, where python-docx would hold the whole tree."""
    entry, reader = body(file), _Reader(most)
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = reader.open, reader.close
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = reader.write, _refuse
    try:
        with zips.opened(file) as archive, archive.open(entry) as xml:
            while chunk := xml.read(MEGABYTE):
                parser.Parse(chunk)
            parser.Parse(b"", True)
    except _FAULTS:
        raise Unreadable("damaged") from None
    text = "".join(reader.pieces[0])
    if reader.has_pictures and not text.strip():
        raise Unreadable("only_pictures")
    return text


def _refuse(*declaration: object) -> NoReturn:
    """Word declares no entities, and so none is ever expanded."""
    raise Unreadable("damaged")


def _other(names: set[str]) -> Unreadable:
    if any(name.startswith("xl/") for name in names):
        return Unreadable("spreadsheet")
    for mark, maker in (("ppt/presentation.xml", "PowerPoint"), ("content.xml", "OpenDocument"), ("mimetype", "EPUB")):
        if mark in names:
            return Unreadable("other_document", format=maker)
    if "Index/Document.iwa" in names:
        return Unreadable("other_document", format="Pages")
    return Unreadable("damaged" if "[Content_Types].xml" in names else "archive")


class _Reader:
    def __init__(self, most: int) -> None:
        self.most, self.written, self.has_pictures = most, 0, False
        self.pieces: list[list[str]] = [[]]
        """The document's, then those of each open cell."""
        self.tables: list[list[list[str]]] = []
        self.path: list[str] = []
        self.unseen = 0

    def open(self, name: str, attributes: object) -> None:
        self.path.append(tag := name.rpartition(" ")[2])
        if len(self.path) > DEEPEST:
            raise Unreadable("damaged")
        if self.unseen or tag in _UNSEEN:
            self.unseen += 1
        elif tag in _CHARACTERS:
            self._add(_CHARACTERS[tag])
        elif tag == "tbl":
            self.tables.append([])
        elif tag == "tr":
            self.tables[-1].append([])
        elif tag == "tc":
            self.pieces.append([])
        elif tag in ("drawing", "pict"):
            self.has_pictures = True

    def close(self, name: str) -> None:
        tag = self.path.pop()
        if self.unseen:
            self.unseen -= 1
        elif tag == "p":
            self._add("\n")
        elif tag == "tc":
            self.tables[-1][-1].append("".join(self.pieces.pop()))
        elif tag == "tbl":
            self.pieces[-1].extend(f"{row}\n" for row in tables.flatten(self.tables.pop()))

    def write(self, text: str) -> None:
        if self.path[-1] == "t" and not self.unseen:
            self._add(text)

    def _add(self, text: str) -> None:
        self.written += len(text)
        if self.written > self.most:
            raise Unreadable("too_large", megabytes=self.most // MEGABYTE)
        self.pieces[-1].append(text)
