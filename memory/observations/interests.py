"""Observations grouped by what she seems to enjoy. Summaries are made on reading, from what the viewer may read."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.utils import formats
from django.utils.translation import gettext as _

from core import clock
from core.access import Scope
from core.models import Elder
from memory.graph import lexicon, linking, things
from memory.graph.models import MAX_NAME, Theme
from memory.models import Memory
from memory.observations import aboutness, reading
from memory.observations.models import Observation
from providers.text import fold

LATELY = timedelta(days=30)


@dataclass(frozen=True)
class Summarised:
    id: UUID
    observations: list[Observation]
    """Newest first."""
    elder: Elder

    @property
    def name(self) -> str:
        return Counter(row.subject for row in self.observations).most_common(1)[0][0]

    @property
    def weight(self) -> float:
        return sum(linking.faded(row.observed_at, clock.now()) for row in self.observations)

    @property
    def noticed_by(self) -> list[str]:
        return [name for name in dict.fromkeys(row.author_name for row in self.observations) if name]

    @property
    def summary(self) -> str:
        count, since = len(self.observations), self.observations[-1].observed_at.astimezone(self.elder.zone)
        lately = sum(row.observed_at > clock.now() - LATELY for row in self.observations)
        told = _("Noticed once, on %(day)s.") if count == 1 else _("Noticed %(count)d times since %(day)s.")
        told %= {"count": count, "day": formats.date_format(since)}
        recently = _("In the last 30 days: %(count)d.") % {"count": lately}
        return told if lately == count else f"{told} {recently}"

    @property
    def latest(self) -> Observation:
        return self.observations[0]


def listed(scope: Scope) -> list[Summarised]:
    """The liveliest first."""
    grouped: dict[UUID, list[Observation]] = defaultdict(list)
    for observation in reading.readable(scope).exclude(interest=None):
        assert observation.interest_id
        grouped[observation.interest_id].append(observation)
    found = [Summarised(key, rows, scope.elder) for key, rows in grouped.items()]
    return sorted(found, key=lambda interest: -interest.weight)


def subject_of(text: str, elder: Elder, known: Iterable[str] = ()) -> str:
    """What she was seen to enjoy: a listed pastime, an interest of hers, or whatever the note says that she likes."""
    for clause in _willing(text, elder):
        folded = fold(clause)
        patterns = [*_pastimes(clause), *(re.escape(things.key(subject)) for subject in known)]
        if found := next(filter(None, (re.search(pattern, folded) for pattern in patterns)), None):
            return clause[found.start() : found.end()][:MAX_NAME]
        for theme, phrase in things.find(clause, Memory.Category.PREFERENCE):
            if theme != Theme.DISLIKES:
                return phrase
    return ""


def kind_of(subject: str) -> str:
    """Equal for two names of one interest: 越剧 and 听戏."""
    return next((pattern for pattern in _pastimes(subject) if re.search(pattern, fold(subject))), things.key(subject))


def passage(observation: Observation, elder: Elder) -> str:
    return next((clause for clause in _willing(observation.text, elder) if observation.subject in clause), "")


def _willing(text: str, elder: Elder) -> Iterator[str]:
    """Clauses about her, but for those where she declined, or where what follows says so: 叫她下棋，她不肯."""
    clauses = [text[start:end] for start, end in aboutness.clauses_about(text, elder)]
    for clause, following in zip(clauses, [*clauses[1:], ""], strict=False):
        declined = aboutness.pattern("declining", clause).search(fold(clause))
        if not (declined or aboutness.pattern("would_not", following).search(fold(following))):
            yield clause


def _pastimes(text: str) -> list[str]:
    language = lexicon.language_of(text)
    patterns: list[str] = lexicon.load(language, "memory.observations")["pastimes"]
    return patterns if language == "zh" else [rf"\b(?:{pattern})\b" for pattern in patterns]
