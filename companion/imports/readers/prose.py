"""Text with no speakers: a document's heading, its paragraphs, and a memoir."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from companion.imports.lines import ASKER, Line
from companion.imports.readers import labels, lexicon, times

_ENDED = re.compile(r"[。！？!?.…：:][”」』\"'’)）]*$")
_KEYED = re.compile(r"[\[【*]*(?P<key>[^:：\]】*]{1,24}?)[\]】*]* ?(?:[:：]\** ?(?P<value>.*))?")
_WRAPPED_AT = 60
"""Columns: a line that is no wider was ended by its writer."""
TITLE = 80


@dataclass
class Transcript:
    layout: str
    lines: list[Line]
    left_out: list[str] = field(default_factory=list)
    """Titles, particulars and whatever a transcription service added."""
    recorded: datetime | None = None
    encoding: str = ""


def memoir(rows: Sequence[str], *, all_hers: bool = False) -> Transcript:
    found = Transcript("memoir", [])
    written = list(paragraphs(rows))
    punctuated = any(map(is_sentence, written[1:10]))
    for position, text in enumerate(written):
        is_title = position == 0 and punctuated and width(text) <= 30 and not lexicon.has("telling", text)
        is_heading = text.startswith("#") or lexicon.is_a("chapter", text) or is_title
        if is_particular(text) and not found.lines and width(text) <= TITLE:
            found.recorded = found.recorded or _date_in(text)
            found.left_out.append(text)
        elif is_heading and not is_sentence(text) and width(text) <= TITLE:
            found.left_out.append(text)
        else:
            found.lines.append(Line(ASKER if _is_prompt(text) and not all_hers else "", text))
    return found


def with_heading(layout: str, rows: Sequence[str], lines: list[Line]) -> Transcript:
    """`rows` came before the first speaker. Sentences among them are kept, in no one's name."""
    found, machine_made, opening = Transcript(layout, lines), False, []
    for row in filter(None, rows):
        keyed = _KEYED.fullmatch(row.lstrip("# "))
        if keyed and (lexicon.is_a("machine_made", keyed["key"]) or lexicon.is_a("body", keyed["key"])):
            machine_made = not lexicon.is_a("body", keyed["key"])
        if machine_made or is_particular(row) or not (is_sentence(row.rstrip(":：")) or width(row) > TITLE):
            found.left_out.append(row)
            found.recorded = found.recorded or times.moment(row) or _date_in(row)
        else:
            opening.append(Line("", row))
    found.lines = opening + lines
    return found


def is_particular(row: str) -> bool:
    """Such as 地点：沈阳, or 口述：林秀英."""
    keyed = _KEYED.fullmatch(row)
    if not keyed or not keyed["value"]:
        return False
    is_person = labels.is_role(keyed["key"]) and len(keyed["key"]) > 1 and labels.is_name(keyed["value"])
    return lexicon.is_a("particular", keyed["key"]) or (is_person and not is_sentence(row))


def is_sentence(row: str) -> bool:
    return _ENDED.search(row[-8:]) is not None


def is_question(text: str) -> bool:
    """Put to her, and so not hers, though the file does not say who spoke."""
    if len(text) > 200 or lexicon.has("reported", text):
        return False
    asks = text.rstrip().endswith(("?", "？")) or lexicon.has("question", text)
    follows = lexicon.is_a("follow_up", text.strip("?？ "))
    return follows or lexicon.has("polite", text) or (asks and lexicon.has("you", text))


def paragraphs(rows: Iterable[str]) -> Iterator[str]:
    """Lines that an editor wrapped are joined again."""
    held: list[str] = []
    for row in rows:
        if held and (not row or is_sentence(held[-1]) or not _is_full(held[-1], row)):
            yield joined(held)
            held = []
        if row:
            held.append(row)
    if held:
        yield joined(held)


def joined(rows: Sequence[str]) -> str:
    spaced = (
        f" {row}" if index and (row[0] < "\u2e80" and rows[index - 1][-1] < "\u2e80") else row
        for index, row in enumerate(rows)
    )
    return "".join(spaced)


def width(text: str) -> int:
    return len(text) + sum(letter >= "\u2e80" for letter in text[: 2 * TITLE])


def _is_prompt(text: str) -> bool:
    """Stricter than `is_question`, since a memoir may be addressed to someone."""
    is_bare = not is_sentence(text) and width(text) <= TITLE and lexicon.has("polite", text)
    return is_question(text) and (text[-1] in "?？" or (is_bare and lexicon.has("question", text)))


def _is_full(row: str, following: str) -> bool:
    return _WRAPPED_AT <= width(row) <= 2 * _WRAPPED_AT or following[0].islower()


def _date_in(row: str) -> datetime | None:
    keyed = _KEYED.fullmatch(row)
    return times.roughly(keyed["value"]) if keyed and keyed["value"] and lexicon.is_a("dated", keyed["key"]) else None
