"""When in her life something happened, by her own phrases. The numbers only order; people are shown the phrase."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import lru_cache

from core.models import Elder
from memory.times import find_times
from providers.text import fold
from stories.lexicon import is_of_another, lexicon_for
from stories.models import StoryThread

Stage = StoryThread.Stage
STAGES_FROM = {Stage.CHILDHOOD: 0, Stage.YOUTH: 13, Stage.ADULTHOOD: 23, Stage.MIDDLE_YEARS: 40, Stage.LATER_LIFE: 60}
LIKELY_AGE = 80
"""Stands in for a missing year of birth, to read an age out of a phrase and to tell what is recent."""
RECENT_YEARS = 10
_SUBJECT_REACH = 14


@dataclass(frozen=True)
class When:
    phrase: str
    age: int | None = None
    year: int | None = None
    exact: bool = True
    """She gave a number, and not only a time of life."""
    names_year: bool = False
    """She gave the year herself, and it was not worked out from an age or an era."""

    def years_after(self, other: "When") -> int | None:
        """None where an age meets a year and no year of birth links them."""
        if self.age is not None and other.age is not None:
            return self.age - other.age
        return self.year - other.year if self.year is not None and other.year is not None else None

    @property
    def stage(self) -> str:
        reached = [stage for stage, first in STAGES_FROM.items() if self.age is not None and self.age >= first]
        return reached[-1] if reached else ""


def when(text: str, said_at: datetime, elder: Elder) -> When | None:
    """The first age or year in the text, or else the first time of life. Someone else's age says nothing of hers."""
    return _when(text, said_at.astimezone(elder.zone), elder.zone, elder.birth_year)


@lru_cache(maxsize=8192)
def _when(text: str, said_at: datetime, zone: tzinfo, birth_year: int | None) -> When | None:
    """Placing a sentence dates all the others. The zone is in the key, since equal moments may be different days."""
    folded, born = fold(text), birth_year or said_at.year - LIKELY_AGE

    def is_hers(start: int) -> bool:
        lead = folded[max(0, start - _SUBJECT_REACH) : start]
        return not is_of_another(lexicon_for(text)["clause_break"].split(lead)[-1])

    for found in find_times(text, said_at, born, lean="past"):
        if found.kind in ("stage", "season") or found.since is None or not born <= found.since.year <= said_at.year:
            continue
        year = found.since.year
        if found.kind == "age":
            if is_hers(found.start):
                return When(found.phrase, year - born, year if birth_year else None)
        elif year < said_at.year - 1 or lexicon_for(text)["recent"].search(fold(found.phrase)):
            is_known = birth_year or year >= said_at.year - RECENT_YEARS
            names_year = found.kind in ("year", "date")
            return When(found.phrase, year - born if is_known else None, year, names_year=names_year)
    cues = [
        (cue.start(), When(text[cue.start() : cue.end()], age, exact=False))
        for age, pattern in lexicon_for(text).ages.items()
        for cue in pattern.finditer(folded)
        if is_hers(cue.start())
    ]
    return min(cues, key=lambda cue: cue[0])[1] if cues else None


def first_when(texts: Iterable[str], said_at: datetime, elder: Elder) -> When | None:
    return next(filter(None, (when(text, said_at, elder) for text in texts)), None)
