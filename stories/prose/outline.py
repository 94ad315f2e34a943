"""A story's people, places, events and feelings.

They are read from the sentences that the viewer sees, so that every edit, correction and seal reaches them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from core.access import Scope
from memory.understanding import find_people, find_places
from memory.understanding.types import Person
from providers.text import fold
from stories import reading
from stories.lexicon import clauses, has, is_of_another, lexicon_for
from stories.life import dating
from stories.models import StoryElement, StorySentence, StoryThread
from stories.threads.drafts import overlap

Kind = StoryElement.Kind
_DENIAL_REACH = {True: 4, False: 24}
"""In characters before a feeling, by whether the text is Chinese."""


@dataclass(frozen=True)
class Mention:
    text: str
    sentence_id: UUID


@dataclass(frozen=True)
class Named:
    name: str
    mentions: list[Mention]


@dataclass(frozen=True)
class Event:
    time: str
    """Her own phrase, or empty."""
    text: str
    sentence_id: UUID


@dataclass(frozen=True)
class Feeling:
    kind: str
    text: str
    sentence_id: UUID


@dataclass(frozen=True)
class Outline:
    people: list[Named]
    """The most mentioned first."""
    places: list[Named]
    events: list[Event]
    """In the story's order, which is her life's."""
    arc: list[Feeling]
    """Only feelings that she named as her own. Empty reads as neutral."""
    outcome: str


def outline(scope: Scope, thread: StoryThread, sentences: Sequence[StorySentence]) -> Outline:
    noted = list(reading.elements(scope, thread))
    named: dict[str, dict[str, Named]] = {Kind.PERSON: {}, Kind.PLACE: {}}
    outcome = ""
    for sentence in sentences:
        # An extractor's finding holds while the sentence that it came from still says it.
        extra = [row for row in noted if overlap(list(row.spans.all()), list(sentence.spans.all()))]
        extra = [row for row in extra if row.text in sentence.text]
        outcome = next((row.text for row in extra if row.kind == Kind.OUTCOME), outcome)
        for kind, key, name in _names(sentence.text, extra):
            entry = named[kind].setdefault(key, Named(name, []))
            entry.mentions.append(Mention(_clause_with(name, sentence.text), sentence.pk))
    people, places = (sorted(named[kind].values(), key=lambda one: -len(one.mentions)) for kind in named)
    arc = [feeling for sentence in sentences if not sentence.written_by for feeling in _feelings(sentence)]
    return Outline(people, places, list(_events(scope, thread, sentences)), arc, outcome)


def _names(text: str, extra: Sequence[StoryElement]) -> Iterator[tuple[str, str, str]]:
    found = [(Kind.PERSON, _key_of(one), one.text) for one in find_people(text)]
    found += [(Kind.PLACE, one.text, one.text) for one in find_places(text) if not one.vague]
    for row in extra:
        if row.kind in (Kind.PERSON, Kind.PLACE) and not any(
            row.text in name or name in row.text for *_, name in found
        ):
            found.append((Kind(row.kind), row.text, row.text))
    return ((kind, fold(key), name) for kind, key, name in found)


def _key_of(person: Person) -> str:
    """闺女 is 女儿, and 我师傅 is 师傅."""
    known_as = (person.role if person.group == "family" else person.relation) if person.hers else ""
    return person.name or known_as or person.text


def _clause_with(name: str, sentence: str) -> str:
    return next((clause for clause in clauses(sentence) if name in clause), sentence)


def _events(scope: Scope, thread: StoryThread, sentences: Sequence[StorySentence]) -> Iterator[Event]:
    """A new event begins wherever she names a time or moves the story on."""
    for at, sentence in enumerate(sentences):
        text, lexicon = sentence.text, lexicon_for(sentence.text)
        when = dating.when(text, thread.last_discussed_at, scope.elder)
        step = lexicon["step"].search(fold(text))
        if at == 0 or when or step or has("sequel", text):
            time = when.phrase if when else text[step.start() : step.end()] if step else ""
            yield Event(time, text, sentence.pk)


def _feelings(sentence: StorySentence) -> list[Feeling]:
    text, folded, lexicon = sentence.text, fold(sentence.text), lexicon_for(sentence.text)
    found = []
    for kind, pattern in lexicon.feelings.items():
        for feeling in pattern.finditer(folded):
            before = lexicon["clause_break"].split(folded[: feeling.start()])[-1]
            after = lexicon["clause_break"].split(folded[feeling.end() :])[0]
            is_denied = lexicon["negation"].search(before[-_DENIAL_REACH[lexicon.is_chinese] :])
            # 吓得我 and 吓得我妈 name whose feeling it was after the word for it.
            whose = folded[: feeling.end()] + (after[:3] if feeling[0].endswith("得") else "")
            if not is_denied and not is_of_another(whose) and not lexicon["reported"].search(folded[: feeling.start()]):
                start = feeling.start() - len(before)
                found.append((start, Feeling(kind, text[start : feeling.end() + len(after)].strip(), sentence.pk)))
    return [feeling for _start, feeling in sorted(dict(found).items())]
