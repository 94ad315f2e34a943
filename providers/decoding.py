"""Bytes to text, for the files that people bring."""

import codecs
import re
import unicodedata
from functools import cache

from charset_normalizer import from_bytes
from charset_normalizer.constant import COMMON_CHINESE_CHARACTERS

MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
CHINESE = ("gb18030", "cp950", "big5hkscs")
WIDE = ("utf-16-le", "utf-16-be")
WESTERN = ("cp1252", "mac_roman")
ENCODINGS = ("utf-8", *WIDE, *CHINESE, *WESTERN)
SAMPLE = 20_000
CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\x1b]")
BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
# Read as Chinese, "O’Brien" and "Renée" each gain one character that is wedged into a Latin word.
WEDGED = re.compile(r"(?<=[A-Za-z])[^\x00-\x7f](?![^\x00-\x7f])|(?<![^\x00-\x7f])[^\x00-\x7f](?=[a-z])")


class NotText(ValueError):
    """The bytes are binary, or damaged, or in an encoding that Weilu does not read."""


def decode_text(data: bytes, encoding: str | None = None) -> str:
    """Without its byte order mark, and with \\n ending its lines. `encoding` is one of ENCODINGS."""
    try:
        text = data.decode(encoding or detect(data)).rstrip("\x00\x1a")
    except UnicodeDecodeError:
        raise NotText from None
    if CONTROLS.search(text):
        raise NotText
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def detect(data: bytes) -> str:
    """The one of ENCODINGS that reads all the bytes, and most like everyday writing."""
    if marked := next((encoding for mark, encoding in MARKS.items() if data.startswith(mark)), None):
        return marked
    if b"\x00" in data.rstrip(b"\x00"):
        return _likeliest(data, WIDE)
    if _decoded(data, "utf-8") is not None:
        return "utf-8"
    first = re.search(rb"[\x80-\xff]", data)
    sample = data[max(first.start() - 100, 0) if first else 0 :][:SAMPLE]
    if _is_damaged_utf8(sample):
        raise NotText
    # charset-normalizer tells Western code pages apart, but on a few lines it takes Big5 and GB18030 for each other.
    western = from_bytes(sample, cp_isolation=list(WESTERN), preemptive_behaviour=False).best()
    return _likeliest(data, (*CHINESE, western.encoding if western else WESTERN[0], *WIDE))


def _decoded(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def _is_damaged_utf8(sample: bytes) -> bool:
    """Chinese that was cut short inside a character, say, which another encoding might read as nonsense."""
    read = BEYOND_ASCII.findall(sample.decode(errors="replace"))
    return read.count("\ufffd") * 10 < len(read)


def _likeliest(data: bytes, encodings: tuple[str, ...]) -> str:
    scores = {encoding: _score(text, encoding) for encoding in encodings if (text := _decoded(data, encoding))}
    best = max(scores, key=lambda encoding: scores[encoding], default=None)
    if best is None or scores[best] < (0 if best in WIDE else -0.75):
        raise NotText
    return best


def _score(text: str, encoding: str) -> float:
    """From -2 to 2: how like everyday writing the characters are that depend on the encoding."""
    first = BEYOND_ASCII.search(text)
    sample = text[max(first.start() - 1, 0) if first else 0 :][:SAMPLE]
    if encoding in WIDE:
        # Nearly any pair of bytes is some Chinese character, so only a clear reading counts.
        return sum(1.5 if letter.isascii() else _weight(letter) for letter in sample) / max(len(sample), 1) - 0.5
    letters = BEYOND_ASCII.findall(sample)
    if encoding not in CHINESE:
        in_runs = sum(len(run) for run in re.findall(r"[^\x00-\x7f]{3,}", sample))
        return 0.5 - 2 * in_runs / max(len(letters), 1)
    return (sum(map(_weight, letters)) - 2 * len(WEDGED.findall(sample))) / max(len(letters), 1)


@cache
def _weight(letter: str) -> float:
    if letter in COMMON_CHINESE_CHARACTERS or letter in "，。、：；？！「」“”（）…":
        return 2
    # Each standard puts its few thousand everyday characters first.
    if b"\xb0\xa1" <= letter.encode("gb2312", "ignore") <= b"\xd7\xf9":
        return 1.2
    if b"\xa4\x40" <= letter.encode("big5", "ignore") <= b"\xc6\x7e":
        return 1
    if unicodedata.normalize("NFKC", letter).isascii() or unicodedata.category(letter).startswith("P"):
        return 0.5
    return -0.5 if "\u4e00" <= letter <= "\u9fff" else -2
