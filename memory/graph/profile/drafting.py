"""Choosing what the profile says. This is the built-in engine's whole answer, and the language model's material."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Q, QuerySet, prefetch_related_objects

from core.access import Scope
from core.models import Span, Speaker
from memory import reading
from memory.graph.models import ProfileSentence
from memory.graph.profile import wording
from memory.models import Memory
from memory.observations import interests
from memory.observations.models import Observation

Section = ProfileSentence.Section
Category = Memory.Category
HERSELF = Q(about=Memory.About.SELF)
SECTIONS: dict[str, tuple[Q, int]] = {
    Section.BACKGROUND: (HERSELF & Q(category=Category.PROFILE), 5),
    Section.LIFE: (HERSELF & Q(category=Category.EVENT), 6),
    Section.PEOPLE: (~HERSELF | Q(category=Category.FAMILY), 8),
    Section.TASTES: (HERSELF & Q(category=Category.PREFERENCE), 6),
    Section.DAYS: (HERSELF & Q(category=Category.HABIT), 6),
}
"""What each takes, and how many facts at most."""
MOST_OBSERVED = 3
LEAST_CONFIDENCE = 0.5


@dataclass(frozen=True)
class Draft:
    section: str
    text: str
    spans: tuple[Span, ...]
    memories: tuple[Memory, ...] = ()
    observation: Observation | None = None


def facts(scope: Scope) -> QuerySet[Memory]:
    """Everyone who reads her words reads the profile, so health stays out of it. So does whatever will pass."""
    lasting = reading.current(scope).filter(valid_until=None, type=Memory.Type.GENERAL, touches_health=False)
    return lasting.exclude(category=Category.PLAN)


def draft(scope: Scope) -> list[Draft]:
    vouched = Q(authority=Memory.Authority.HERS, confidence__gte=LEAST_CONFIDENCE) | ~Q(written_by="")
    sure = facts(scope).filter(vouched).order_by("-importance", "-said_at", "pk")
    chosen = {
        section: [memory for memory in sure.filter(belongs)[: 3 * most] if not wording.is_fleeting(memory.content)][
            :most
        ]
        for section, (belongs, most) in SECTIONS.items()
    }
    prefetch_related_objects([memory for memories in chosen.values() for memory in memories], "spans")
    drafts = [row for section, own in chosen.items() for row in _worded(scope, section, sorted(own, key=_place))]
    return [*drafts, *_observed(scope)]


def _place(memory: Memory) -> tuple[bool, str, float]:
    """Herself first, each person's facts together, and a life in its order."""
    happened = memory.happened_from if memory.category == Category.EVENT else None
    return memory.about != Memory.About.SELF, memory.subject, (happened or memory.said_at).timestamp()


def _worded(scope: Scope, section: str, memories: list[Memory]) -> Iterator[Draft]:
    elder, name_known = scope.elder, False
    for memory in memories:
        if not (spans := tuple(memory.spans.all())):
            continue
        if memory.written_by:
            text = wording.reported(memory.content, memory.written_by, elder.language)
        else:
            said_at = memory.said_at.astimezone(elder.zone)
            # After a sentence about her son, one with no subject would seem to be about him.
            implied = name_known and (section != Section.PEOPLE or memory.about == Memory.About.OTHER)
            text = wording.told(memory.content, elder.name, said_at, elder.language, name_known=implied)
        name_known = not memory.written_by and (name_known or text.startswith(elder.name))
        yield Draft(section, text, spans, (memory,))


def _observed(scope: Scope) -> Iterator[Draft]:
    """The latest written word on each of her main interests, in its writer's name."""
    written = (
        next((row for row in interest.observations if row.turn_id and row.author_name and not row.touches_health), None)
        for interest in interests.listed(scope)
    )
    for observation in [row for row in written if row][:MOST_OBSERVED]:
        spans = tuple(observation.spans.filter(turn__speaker=Speaker.OTHER))
        if passage := interests.passage(observation, scope.elder):
            day = observation.observed_at.astimezone(scope.elder.zone)
            text = wording.reported(passage, observation.author_name, scope.elder.language, day)
            yield Draft(Section.OBSERVED, text, spans, observation=observation)
