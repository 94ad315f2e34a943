"""A text as an index holds it: its words, and tags for what kind of thing it says."""

from collections.abc import Iterator, Mapping

from memory.ranking import fields, grams, subjects, themes
from memory.ranking.index import packed
from memory.ranking.lexicon import lexicon_for
from memory.ranking.segments import Vectors
from memory.ranking.terms import Reading, read
from providers.text import HAN, fold, words

EDITION = 4
"""Raise it whenever this package or its lexicons would tag a text differently. Stored terms are then read again."""

LENGTH = "#length"
PERSON = "#person"
PRONOUN = "#pronoun"
INTRODUCES = "#introduces"
FIRST_PERSON = "#first person"
QUESTION = "#question"
PASTIME = "#pastime"
RECURRING = "#recurring"
LIKING = "#liking"
THEMED = "#themed"
_LEISURE = frozenset({"preference", "habit", "activity"})


def tag(kind: str, name: str) -> str:
    return f"#{kind}:{name}"


def of_turn(text: str, speaker: str = "elder", name: str = "") -> bytes:
    counts, folded = grams.counted(text), fold(text)
    lexicon = lexicon_for(folded)
    names_someone = bool(subjects.roles(text) or (subjects.names(text) and not lexicon.pronoun.match(folded)))
    marks = [
        *_shared(text),
        tag("speaker", speaker),
        *(tag("called", part) for part in fold(name).split()),
        *[QUESTION] * text.rstrip().endswith(("?", "？")),
        *[FIRST_PERSON] * bool(lexicon.herself.search(folded)),
        *([PERSON] if names_someone else [PRONOUN] * bool(lexicon.pronoun.search(folded))),
    ]
    return packed({**counts, **dict.fromkeys(marks, 1), LENGTH: counts.total() + 1})


def of_memory(text: str, category: str, vectors: Mapping[str, Vectors] | None = None) -> bytes:
    """`vectors` are by embedder."""
    memory = read(text)
    lexicon = memory.lexicon
    marks = [
        *_shared(text),
        tag("category", category),
        *(tag("name", name) for name in memory.names),
        *(tag("field", name) for name in fields.holding(memory.folded)),
        *(tag("day", day) for day in memory.days),
        *(tag("time", time) for time in memory.times),
        *(
            tag("topic", name)
            for name, topic in lexicon.topics.items()
            if category in topic.categories or topic.things.search(memory.folded)
        ),
        *(tag("near", name) for name, topic in lexicon.topics.items() if topic.cues.search(memory.folded)),
        *[PASTIME] * is_pastime(memory, category),
        *[RECURRING] * bool(lexicon.recurring.search(memory.folded)),
        *[LIKING] * bool(category == "preference" or lexicon.liking.search(memory.folded)),
    ]
    themed = {tag("theme", name): odds for name, odds in themes.of_memory(text, vectors or {}).items()}
    themed[THEMED] = max(themed.values(), default=0)
    return packed({**memory.terms, **themed, **dict.fromkeys(marks, 1)})


def of_article(title: str) -> bytes:
    return packed(read(title).terms)


def wanted_answers(question: str) -> list[str]:
    """The tags of texts that could answer it: one that asks how old wants one that gives an age."""
    folded = fold(question)
    return [tag("tells", name) for name, answer in lexicon_for(folded).answers.items() if answer.cues.search(folded)]


def is_pastime(memory: Reading, category: str) -> bool:
    lexicon = memory.lexicon
    return (
        category in _LEISURE
        and lexicon.doing.search(memory.folded) is not None
        and not (lexicon.dislike.search(memory.folded) or lexicon.chore.search(memory.folded))
    )


def _shared(text: str) -> Iterator[str]:
    folded = fold(text)
    for name, answer in lexicon_for(folded).answers.items():
        if answer.things.search(folded):
            yield tag("tells", name)
    if HAN.search(folded) and any(word.tag == "ns" for word in words(folded)):
        yield tag("tells", "place")
    if subjects.introduction(text):
        yield INTRODUCES
