"""Whether a text touches what is to be kept clear of: a declined topic, a question already put, or the dead."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from companion.brief.types import Brief
from companion.replies.cleaner import is_question
from companion.replies.lexicon import parse
from memory.ranking.terms import NAMING, SYNONYM_MARK, keywords, read
from memory.understanding import find_people
from providers.recent import recent
from providers.text import fold

_BRIEF_TOPIC = 3
_SAME_QUESTION = 0.6
"""The share of their keywords that makes two questions one."""
_NAME_GAPS = re.compile(r"[\s,，、/;；()（）]+")
_PROPER_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")


@dataclass(frozen=True)
class Limits:
    topics: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    departed: tuple[str, ...] = ()

    @classmethod
    def of(cls, brief: Brief, refused: Iterable[str] = (), departed: Iterable[str] = ()) -> Self:
        """With what this call has added."""
        topics = [item for item in brief.avoid if item.strip() and not is_question(item)]
        return cls((*topics, *refused), tuple(filter(is_question, brief.avoid)), (*brief.departed, *departed))

    def touches(self, text: str, unless_in: str = "") -> bool:
        """A topic that `unless_in` also touches is one that she has raised herself."""
        return any(touches(text, topic) and not touches(unless_in, topic) for topic in self.topics)

    def was_asked(self, question: str) -> bool:
        return any(_same_question(question, known) for known in self.questions)

    def names_departed(self, text: str) -> bool:
        """Any word for the same relation counts, so a living brother is spoken of as carefully as a dead one."""
        if not self.departed:
            return False
        line, roles = parse(text, "en"), _roles(text)
        return any(
            roles & _roles(someone) or ((names := _names(someone)) and line.lexicon.any_of(names).search(line.folded))
            for someone in self.departed
        )


def touches(text: str, topic: str) -> bool:
    """Any word of a topic named in brief; of a whole sentence, a word that names something, or any two."""
    if not text:
        return False
    if _folded(topic).search(parse(text, "en").folded) or themes(topic) & themes(text):
        return True
    words = keywords(topic)
    shared = words & keywords(text)
    if len(words) > _BRIEF_TOPIC:
        return len(shared) > 1 or bool(shared & _naming(topic))
    # "My son's divorce" leaves her son free to be spoken of.
    return any(not (term.startswith(SYNONYM_MARK) and themes(topic)) for term in shared)


def _same_question(one: str, other: str) -> bool:
    """They ask the same thing of the same subject or, where that cannot be told, share most of their words."""
    ours, theirs = keywords(one), keywords(other)
    if _aspects(one) and _aspects(other):
        return one == other or bool(ours & theirs and _aspects(one) & _aspects(other))
    return one == other or (bool(ours) and len(ours & theirs) >= _SAME_QUESTION * len(ours | theirs))


@recent(1024)
def _aspects(question: str) -> frozenset[str]:
    line = parse(question, "en")
    return frozenset(name for name, pattern in line.lexicon.tables["aspects"].items() if pattern.search(line.folded))


@recent(4096)
def themes(text: str) -> frozenset[str]:
    line = parse(text, "en")
    return frozenset(name for name, pattern in line.lexicon.tables["themes"].items() if pattern.search(line.folded))


@recent(1024)
def _folded(topic: str) -> re.Pattern[str]:
    """As whole words, or "war" would be found in "warm"."""
    return re.compile(rf"(?<![a-z]){re.escape(fold(topic))}(?![a-z])")


@recent(1024)
def _naming(sentence: str) -> frozenset[str]:
    """Kin and everyday things turn up in every story, and so does any English word but a name."""
    if not parse(sentence, "en").lexicon.chinese:
        return keywords(" ".join(_PROPER_NAME.findall(sentence)))
    terms = read(sentence).terms
    return frozenset(term for term, weight in terms.items() if weight >= NAMING and not term.startswith(SYNONYM_MARK))


@recent(4096)
def _roles(text: str) -> frozenset[str]:
    """Only relatives: that one friend has died says nothing of the others."""
    line = parse(text, "en")
    as_hers = line.lexicon["departed.yours"].sub("我" if line.lexicon.chinese else "my", line.folded)
    return frozenset(person.role for person in find_people(as_hers) if person.role and person.group == "family")


@recent(1024)
def _names(someone: str) -> list[str]:
    parts = {*_NAME_GAPS.split(someone), *(person.name for person in find_people(someone))}
    lexicon = parse(someone, "en").lexicon
    return [fold(part) for part in parts if len(part) > 1 and not lexicon["departed.no_name"].fullmatch(fold(part))]
