"""The times that she names: her own phrase, and the range that it stands for."""

from dataclasses import dataclass
from datetime import datetime

from memory.times.resolving import Kind, Lean, resolve
from memory.times.scanning import leaning, phrases

__all__ = ["Kind", "Lean", "TimeMention", "find_times"]


@dataclass(frozen=True)
class TimeMention:
    phrase: str
    """`text[start:end]`. This is what people are shown; the range is ours, and is for ordering and search."""
    start: int
    end: int
    kind: Kind
    since: datetime | None = None
    until: datetime | None = None
    """Exclusive. Both are None for a duration, a routine, a vague time, or an age with no year of birth."""
    dated: bool = True
    """False if she named only a time of day, which is then taken to be today's."""


def find_times(
    text: str, said_at: datetime, birth_year: int | None = None, *, lean: Lean | None = None
) -> list[TimeMention]:
    """In order, none overlapping. Give `said_at` in her time zone.

    `lean` says which Tuesday a bare "Tuesday" is. Without it, the tense of the text decides.
    """
    lean = lean or leaning(text)
    return [
        TimeMention(
            text[start:end],
            start,
            end,
            *resolve(slots, said_at, birth_year, lean),
            bool(slots.keys() - {"part", "hour"}),
        )
        for start, end, slots in phrases(text)
    ]
