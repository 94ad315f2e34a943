"""Everything that is found in one utterance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from core import clock
from memory.times import TimeMention, find_times
from memory.understanding.clauses import find_clauses
from memory.understanding.lexicon import lexicon_for, size
from memory.understanding.people import find_people
from memory.understanding.places import find_places
from memory.understanding.tags import find_emotions, find_topics
from memory.understanding.types import Clause, Event, Person, Place, Tag, context_of
from providers.text import fold, words

SHORTEST_EVENT = 12
MOST_EVENT_CLAUSES = 5


@dataclass(frozen=True)
class Understanding:
    text: str
    clauses: Sequence[Clause]
    topics: Sequence[Tag]
    emotions: Sequence[Tag]
    people: Sequence[Person]
    places: Sequence[Place]
    times: Sequence[TimeMention]
    events: Sequence[Event]

    def around(self, time: TimeMention) -> str:
        """The words on each side of a time, as a person's or a place's `context` holds them."""
        return context_of(self.text, time.start, time.end)


def understand(text: str, said_at: datetime | None = None, birth_year: int | None = None) -> Understanding:
    """Times count from `said_at`, which should be in her time zone."""
    times = find_times(text, said_at or clock.now(), birth_year)
    clauses, topics, emotions, people = find_clauses(text), find_topics(text), find_emotions(text), find_people(text)
    events = [
        Event(start, end, text[start:end], _labels(topics, start, end), _labels(emotions, start, end))
        for start, end in _events(text, clauses, people)
    ]
    return Understanding(text, clauses, topics, emotions, people, find_places(text), times, events)


def _labels(tags: Sequence[Tag], start: int, end: int) -> tuple[str, ...]:
    return tuple(dict.fromkeys(tag.label for tag in tags if start <= tag.start < end))


def _events(text: str, clauses: Sequence[Clause], people: Sequence[Person]) -> Iterator[tuple[int, int]]:
    lexicon = lexicon_for(text)
    for _, group in groupby(clauses, key=lambda clause: clause.sentence):
        sentence = list(group)
        for at in range(0, len(sentence), MOST_EVENT_CLAUSES):
            part = sentence[at : at + MOST_EVENT_CLAUSES]
            start, end, said = part[0].start, part[-1].end, fold(" ".join(clause.tidied for clause in part))
            someone = lexicon.has("me", said) or any(start <= person.start < end for person in people)
            acts = lexicon.language == "en" or any(word.tag[0] == "v" and word.text != "是" for word in words(said))
            if someone and acts and size(said) >= SHORTEST_EVENT and not part[-1].asked:
                yield start, end
