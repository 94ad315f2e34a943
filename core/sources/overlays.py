"""How a turn reads once its marks are laid over it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from core.models import Mark, Span, Turn

HIDDEN = "█"
SECRET = "••••"
SPAN_DETAILS = "spans__turn__marks"
"""Prefetch this on derived rows before asking for their sources."""


def blank(text: str, ranges: Iterable[tuple[int, int]]) -> str:
    """One for one, so that offsets hold."""
    characters = list(text)
    for start, end in ranges:
        characters[start:end] = HIDDEN * (end - start)
    return "".join(characters)


def blanked(turn: Turn) -> str:
    """For models: secrets, and words that are sealed or taken back, are blanked.

    A name is mended only by one of the same length, so that offsets hold.
    """
    text, marks = turn.text, turn.marks.all()
    for mark in marks:
        if mark.kind == Mark.Kind.MENDED and len(mark.replacement) == mark.end - mark.start:
            text = text[: mark.start] + mark.replacement + text[mark.end :]
    return blank(text, ((mark.start, mark.end) for mark in marks if mark.kind != Mark.Kind.MENDED))


def masked(turn: Turn) -> str:
    """Secrets alone are blanked. Only for deciding what else to hide: it holds sealed words."""
    return blank(turn.text, ((mark.start, mark.end) for mark in turn.marks.all() if mark.kind == Mark.Kind.MASKED))


def dotted(blanked_text: str) -> str:
    return re.sub(f"{HIDDEN}+", SECRET, blanked_text)


def shown(turn: Turn, start: int = 0, end: int | None = None) -> str:
    """For people: names mended, secrets masked, and no trace of what is sealed or taken back."""
    pieces = list(turn.text)
    # The stricter mark is laid later, and wins.
    for mark in sorted(turn.marks.all(), key=lambda mark: Mark.Kind.values.index(mark.kind)):
        stand_in = SECRET if mark.kind == Mark.Kind.MASKED else mark.replacement
        pieces[mark.start : mark.end] = [stand_in] + [""] * (mark.end - mark.start - 1)
    return "".join(pieces[start:end])


def audible(turn: Turn) -> bool:
    """A mark cannot be laid over sound, so a turn with anything hidden is not played at all."""
    return turn.recording_id is not None and all(mark.kind == Mark.Kind.MENDED for mark in turn.marks.all())


@dataclass(frozen=True)
class Source:
    """A cited span, set in the rest of its turn."""

    conversation_id: UUID
    turn_id: UUID
    start: int
    end: int
    before: str
    quote: str
    after: str
    kind: str
    speaker: str
    speaker_name: str
    said_at: datetime
    doubtful: bool
    offset_ms: int | None
    audible: bool
    """Whether it could be played to a viewer whose scope `hears_voice`."""


def sources(spans: Iterable[Span]) -> list[Source]:
    ordered = sorted(spans, key=lambda span: (span.turn.said_at, span.turn.sequence, span.start))
    return [
        Source(
            conversation_id=span.turn.conversation_id,
            turn_id=span.turn_id,
            start=span.start,
            end=span.end,
            before=shown(span.turn, 0, span.start),
            quote=shown(span.turn, span.start, span.end),
            after=shown(span.turn, span.end),
            kind=span.turn.kind,
            speaker=span.turn.speaker,
            speaker_name=span.turn.speaker_name,
            said_at=span.turn.said_at,
            doubtful=span.turn.doubtful,
            offset_ms=span.turn.offset_ms,
            audible=audible(span.turn),
        )
        for span in ordered
    ]
