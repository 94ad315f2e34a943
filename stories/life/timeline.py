"""Her stories in the order of her life, with the stretches that none tells."""

from dataclasses import dataclass

from core.access import Scope
from stories import reading
from stories.life import dating
from stories.models import StoryThread

Stage = StoryThread.Stage


@dataclass(frozen=True)
class Entry:
    thread: StoryThread
    time: str
    """Her own phrase, or empty."""
    opening: str


@dataclass(frozen=True)
class Stretch:
    stage: Stage
    from_age: int
    to_age: int | None
    entries: list[Entry]
    """Empty for a gap."""


@dataclass(frozen=True)
class Timeline:
    stretches: list[Stretch]
    unplaced: list[Entry]
    """She named no time, or named a year while her year of birth is unknown."""


def timeline(scope: Scope) -> Timeline:
    threads = list(reading.standing(scope).reverse())
    texts = reading.sentence_texts(scope, threads)
    dated = [(one, dating.first_when(texts[one.pk], one.last_discussed_at, scope.elder)) for one in threads]
    placed: dict[str, list[Entry]] = {stage: [] for stage in ("", *Stage.values)}
    for thread, when in sorted(dated, key=lambda pair: _order(pair[1])):
        if texts[thread.pk]:
            entry = Entry(thread, when.phrase if when else "", texts[thread.pk][0])
            placed[thread.placed_in or (when.stage if when else "")].append(entry)
    ends = [first - 1 for first in list(dating.STAGES_FROM.values())[1:]]
    stretches = [
        Stretch(stage, first, last, placed[stage])
        for (stage, first), last in zip(dating.STAGES_FROM.items(), [*ends, None], strict=True)
    ]
    return Timeline(stretches, placed[""])


def _order(when: dating.When | None) -> tuple[int, int]:
    if when is None:
        return 2, 0
    return (0, when.age) if when.age is not None else (1, when.year or 0)
