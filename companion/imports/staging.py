"""Dating a confirmed file's lines and cutting them into parts, each of which becomes one conversation."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import chain
from typing import TypedDict

from django.utils.crypto import salted_hmac

from companion.imports.lines import Line
from companion.imports.models import Import
from core import clock
from core.models import SourceKind, Turn
from core.sources import conversations

PART = 15_000
"""Characters: about an hour of talk in Chinese."""
TURN_COST = 30
LONGEST_TURN = 2000
_BREAKS = [re.compile(pattern) for pattern in (r"\n", r"[。！？!?][”」』\"]?|\.\s", r"[，；;,]", r"\s")]
_NOT_LETTERS = re.compile(r"[\W_]+")


class Staged(TypedDict):
    key: str
    hers: bool
    label: str
    text: str
    said_at: str
    start_ms: int | None
    end_ms: int | None
    confidence: float | None
    doubtful: bool


def parts(source: Import, lines: Iterable[Line]) -> Iterator[list[Staged]]:
    """A cut falls before a question if it can, so that she is never parted from what she was asked."""
    part: list[Staged] = []
    used = 0
    for line in _staged(source, lines):
        cost = len(line["text"]) + TURN_COST
        if part and (used + cost > PART * 1.2 or (used > PART and part[-1]["hers"] and not line["hers"])):
            yield part
            part, used = [], 0
        part.append(line)
        used += cost
    if part:
        yield part


def letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).casefold()


def _staged(source: Import, lines: Iterable[Line]) -> Iterator[Staged]:
    assert source.recorded_at
    pieces = [piece for line in lines for piece in _pieces(line)]
    hers, skipped, zone = set(source.her_labels), _skipped(source), source.elder.zone
    length = timedelta(milliseconds=max((piece.start_ms or 0 for piece in pieces), default=0) + len(pieces))
    said_at = began = min(source.recorded_at, clock.now() - length)
    for piece in pieces:
        # Each is later than the last, so that a change of mind is read in order even across parts.
        due = piece.at.replace(tzinfo=zone) if piece.at else began + timedelta(milliseconds=piece.start_ms or 0)
        said_at = min(max(due, said_at + timedelta(milliseconds=1)), clock.now())
        if (key := _key(source, piece.at, piece.text)) not in skipped:
            yield Staged(
                key=key,
                hers=piece.label in hers,
                label=piece.label,
                text=piece.text,
                said_at=said_at.isoformat(),
                start_ms=piece.start_ms,
                end_ms=piece.end_ms,
                confidence=piece.confidence,
                doubtful=piece.doubtful,
            )


def _key(source: Import, sent_at: datetime | None, text: str) -> str:
    words = f"{source.elder_id}{sent_at}{letters(text) or text}"
    return (
        f"{'message' if sent_at else 'line'}:{salted_hmac('imports.line', words, algorithm='sha256').hexdigest()[:32]}"
    )


def _skipped(source: Import) -> set[str]:
    """What she hid in an import since undone, and the messages that an earlier export of a chat already brought."""
    withheld = Import.objects.filter(elder=source.elder_id).values_list("withheld", flat=True)
    turns = Turn.objects.filter(conversation__elder=source.elder_id, kind=SourceKind.IMPORT)
    messages = turns.filter(external_id__startswith="message:").values_list("external_id", flat=True)
    return {*chain.from_iterable(withheld), *messages}


def _pieces(line: Line) -> Iterator[Line]:
    text, start = conversations.storable(line.text), 0
    while start < len(text):
        end = start + LONGEST_TURN
        if end < len(text):
            found = ([each.end() for each in kind.finditer(text, end - LONGEST_TURN // 2, end)] for kind in _BREAKS)
            end = next(filter(None, found), [end])[-1]
        if piece := text[start:end].strip():
            yield line if piece == line.text else replace(line, text=piece)
        start = end
