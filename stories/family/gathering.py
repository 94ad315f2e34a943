"""A family's shared stories, by decade and by event. Each teller's words stay her own passage."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import Count
from django.utils.translation import gettext as _

from core.access import Scope
from memory.ranking.terms import keywords
from stories.family import additions, events, sharing
from stories.family.sharing import Shared
from stories.lexicon import lexicon_for
from stories.life import dating
from stories.models import StoryThread

UNDATED = "undated"
PERIODS_OF_LIFE = (*StoryThread.Stage.values, UNDATED)
WORDS_IN_COMMON = 3


@dataclass
class Passage:
    story: Shared
    time: str = ""
    """Her own phrase. The year that orders it is never shown."""
    is_reckoned: bool = False
    """Its decade was worked out, from her age say, and she did not name it."""
    period: str = UNDATED
    """A decade's first year; or, where she gave no number, a stage of her life."""
    event: str = ""
    additions: int = 0
    year: int = field(default=0, repr=False)

    @property
    def text(self) -> str:
        return (" " if self.story.teller.language == "en" else "").join(one.text for one in self.story.sentences)


@dataclass(frozen=True)
class Gathering:
    label: str
    """Empty for stories that name no occasion and that no one else tells."""
    passages: list[Passage]


@dataclass(frozen=True)
class Period:
    key: str
    label: str
    gatherings: list[Gathering]


def passages(tellers: Sequence[Scope]) -> list[Passage]:
    """In the order of the family's years. It takes a fixed number of queries for each teller."""
    found = []
    for scope in tellers:
        stories = sharing.stories(scope)
        counts = dict(additions.beside(scope, stories).order_by().values_list("thread").annotate(Count("pk")))
        found += [placed(story, counts.get(story.thread.pk, 0)) for story in stories]
    return sorted(found, key=lambda one: (0, one.year) if one.year else (1, PERIODS_OF_LIFE.index(one.period)))


def placed(story: Shared, added: int = 0) -> Passage:
    thread, teller = story.thread, story.teller
    when = dating.first_when((one.text for one in story.sentences), thread.last_discussed_at, teller)
    passage = Passage(story, when.phrase if when else "", additions=added)
    passage.event = events.event_of(thread.title, passage.text)
    # A caregiver who placed it elsewhere in her life has overruled the phrase.
    if when and when.year and (thread.placed_in in ("", when.stage) or not when.stage):
        passage.year, passage.period = when.year, str(when.year // 10 * 10)
        passage.is_reckoned = not when.names_year
    else:
        passage.period = thread.placed_in or (when.stage if when else "") or UNDATED
    return passage


def periods(ordered: Sequence[Passage]) -> list[Period]:
    keys = dict.fromkeys(one.period for one in ordered)
    return [Period(key, label(key), _gathered([one for one in ordered if one.period == key])) for key in keys]


def label(period: str) -> str:
    if period.isdigit():
        return _("%(decade)ss") % {"decade": period}
    return _("Time not known yet") if period == UNDATED else str(StoryThread.Stage(period).label)


def _gathered(ordered: list[Passage]) -> list[Gathering]:
    """A story that names no occasion joins another teller's that is of the same year or so and has the same words."""
    groups: dict[str, list[Passage]] = {}
    for passage in ordered:
        if passage.event:
            groups.setdefault(passage.event, []).append(passage)
    gatherings = [Gathering(str(events.LABELS[event]), group) for event, group in groups.items()]
    rest, words = [], _telling_words(ordered)
    for passage in (one for one in ordered if not one.event):
        alike = (one for one in ordered if _is_same_occasion(passage, one, words))
        if (other := next(alike, None)) is None:
            rest.append(passage)
        elif joined := next((one for one in gatherings if any(other is there for there in one.passages)), None):
            joined.passages.append(passage)
        else:
            gatherings.append(Gathering(_("Perhaps the same occasion"), [passage]))
    return gatherings + ([Gathering("", rest)] if rest else [])


def _telling_words(ordered: list[Passage]) -> dict[StoryThread, frozenset[str]]:
    """Less those that most of the period's stories have."""
    words = {one.story.thread: keywords(one.text) - lexicon_for(one.text).commonplace for one in ordered if one.year}
    spread = Counter(word for each in words.values() for word in each)
    usual = {word for word, count in spread.items() if count > max(3, len(words) // 2)}
    return {thread: each - usual for thread, each in words.items()}


def _is_same_occasion(one: Passage, other: Passage, words: dict[StoryThread, frozenset[str]]) -> bool:
    if one.story.teller == other.story.teller or not one.year or abs(one.year - other.year) > 1:
        return False
    return len(words[one.story.thread] & words[other.story.thread]) >= WORDS_IN_COMMON
