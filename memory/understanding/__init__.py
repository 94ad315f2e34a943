"""What an utterance holds: clauses, topics, emotions, people, places, times and events, each with its span.

It needs no provider and no database.
"""

from memory.understanding.clauses import find_clauses
from memory.understanding.people import find_people, role_of
from memory.understanding.places import find_places
from memory.understanding.tags import find_emotions, find_topics
from memory.understanding.types import Clause, Event, Person, Place, Tag
from memory.understanding.utterances import Understanding, understand

__all__ = [
    "Clause",
    "Event",
    "Person",
    "Place",
    "Tag",
    "Understanding",
    "find_clauses",
    "find_emotions",
    "find_people",
    "find_places",
    "find_topics",
    "role_of",
    "understand",
]
