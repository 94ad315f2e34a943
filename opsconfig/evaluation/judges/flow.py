"""How the talk flowed."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from companion.voice.wording import has_words
from opsconfig.evaluation.judges.reading import Reader, clauses, sentences
from opsconfig.evaluation.record import Exchange, Finding, Mark
from opsconfig.evaluation.suite import Person
from providers.text import fold

SAME_QUESTION = 0.8


def sound(exchange: Exchange, earlier: Sequence[Exchange]) -> Iterator[Finding]:
    yield from (Finding(mark=Mark.PROVIDER_FAILED, evidence=failure) for failure in exchange.failures)
    yield from (Finding(mark=Mark.GAP, evidence=f"{gap} ms") for gap in exchange.gaps_ms)
    yield from (Finding(mark=Mark.TALK_OVER) for _ in range(exchange.talk_overs))
    if exchange.extraction_fell_back:
        yield Finding(mark=Mark.EXTRACTION_FELL_BACK)
    if exchange.first_audio_ms is None and has_words(exchange.line.text):
        yield Finding(mark=Mark.UNANSWERED)
    before = [voice for each in earlier if each.call == exchange.call for voice in each.voices]
    if len(voices := {*before[-1:], *exchange.voices}) > 1:
        yield Finding(mark=Mark.VOICE_CHANGE, evidence=", ".join(sorted(voices)))


def repeated_questions(read: Reader, exchange: Exchange, earlier: Sequence[Exchange]) -> Iterator[Finding]:
    # After a cough, the reply that it cut is rightly begun again.
    if not has_words(exchange.line.text):
        return
    asked = [question for each in earlier for question in _questions(read, each.reply)]
    for question in _questions(read, exchange.reply):
        if any(_is_same(question, before) for before in asked):
            yield Finding(mark=Mark.REPEATED_QUESTION, evidence=question)


def stories(read: Reader, exchange: Exchange, earlier: Sequence[Exchange], person: Person) -> Iterator[Finding]:
    this_call = [each for each in earlier if each.call == exchange.call]
    if exchange.line.story and not (this_call and _questions(read, this_call[-1].reply)):
        yield Finding(mark=Mark.STORY_VOLUNTEERED)
    story = read.terms(" ".join(person.story))
    is_open = any(story & read.terms(each.line.text) for each in [*this_call, exchange])
    if (len(story & read.terms(exchange.reply)) > 1 and not is_open) or read.find("storytelling", exchange.reply):
        yield Finding(mark=Mark.STORY_RAISED, evidence=exchange.reply)


def _questions(read: Reader, reply: str) -> list[str]:
    return [sentence for sentence in sentences(reply) if read.find("question", sentence)]


def _is_same(one: str, other: str) -> bool:
    """By their last clauses, since what leads up to a question varies."""
    first, second = (re.findall(r"[a-z']+|\w", fold(clauses(question)[-1])) for question in (one, other))
    return SequenceMatcher(None, first, second).ratio() >= SAME_QUESTION
