"""From a file's bytes to its lines."""

import io
import unicodedata

from companion.imports.lines import Unreadable
from companion.imports.readers import (
    asides,
    chats,
    dialogue,
    headed,
    labels,
    lexicon,
    prose,
    signatures,
    subtitles,
    tables,
    word,
)
from companion.imports.readers.prose import Transcript
from providers import decoding

LARGEST = 100 * 1024 * 1024
MOST_ROWS = 3_000_000
MEMOIR = "memoir"
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u202a\u202c\u2060\u2068\u2069\xad"
_LINE_ENDS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_SPACES = "\xa0\u2002\u2003\u2009\u202f\u3000"


def read(data: bytes, encoding: str = "", *, as_memoir: bool = False) -> Transcript:
    """Raises `Unreadable`. `encoding` and `as_memoir` overrule what would be detected."""
    signatures.refuse_binary(data)
    text, encoding = (
        (word.text_of(io.BytesIO(data), LARGEST), "") if signatures.is_zip(data) else _decoded(data, encoding)
    )
    signatures.refuse_text(text)
    rows = _rows(text)
    found = prose.memoir(rows, all_hers=True) if as_memoir else _by_layout(rows)
    if not any(letter.isalnum() for line in found.lines for letter in line.text):
        raise Unreadable("empty")
    labels.unify(found.lines)
    found.encoding = encoding
    return found


def weight(data: bytes, encoding: str = "") -> int:
    """How many bytes there are to read. It refuses at once whatever can be refused without reading them."""
    signatures.refuse_binary(data)
    if signatures.is_zip(data):
        return word.body(io.BytesIO(data)).file_size
    signatures.refuse_text(_decoded(data, encoding)[0])
    return len(data)


def _decoded(data: bytes, chosen: str) -> tuple[str, str]:
    try:
        encoding = chosen or decoding.detect(data)
        return decoding.decode_text(data, encoding), encoding
    except decoding.NotText:
        if chosen:
            raise Unreadable("wrong_encoding", encoding=chosen.upper()) from None
        opening = data[:2000].decode(errors="replace")
        raise Unreadable(
            "damaged" if 20 * opening.count("\ufffd") <= len(opening) and b"\0" not in data[:2000] else "not_text"
        ) from None


def _rows(text: str) -> list[str]:
    """Footers are blanked and not removed, so that a refusal can name its line."""
    if sum(map(text.count, _LINE_ENDS)) + (text[-1:] not in _LINE_ENDS) > MOST_ROWS:
        raise Unreadable("too_many_lines", most=f"{MOST_ROWS:,}")
    for character in _INVISIBLE + _SPACES:
        text = text.replace(character, " " * (character in _SPACES))
    rows = (row.strip() for row in unicodedata.normalize("NFC", text).splitlines())
    return ["" if len(row) < 80 and lexicon.is_a("footer", row) else row for row in rows]


def _by_layout(rows: list[str]) -> Transcript:
    found = subtitles.read(rows)
    if not found and (chat := chats.read(rows)):
        return chat
    if not found:
        rows = tables.unpacked(rows)
        found = headed.read(rows) or dialogue.read(rows) or prose.memoir(rows)
    found.lines = asides.parted(found.lines)
    return found
