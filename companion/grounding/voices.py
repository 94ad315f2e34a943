"""Finds the stretches of a turn in which "I" is not her waking self: someone else's speech, or a dream.

Speech seldom comes with quotation marks, and 他说我病了 may be about either of them. A doubtful stretch counts as not
hers: a fact lost can be said again.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from companion.grounding.lexicon import pattern
from companion.grounding.tokens import plain

LEAD_REACH = 40
"""Characters before a verb of saying in which its speaker is looked for."""
_SENTENCE_END = re.compile(r"[。!?\n]|(?<!\bmr)(?<!\bmrs)(?<!\bdr)(?<!\.)\.(?![.0-9])|$")
_OPENING_MARK, _CLOSING_MARK = re.compile('[“「"]'), re.compile('[”」"]|$')


class Voice(NamedTuple):
    kind: Literal["speech", "dream"]
    start: int
    end: int

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end


def other_voices(text: str) -> list[Voice]:
    folded = plain(text).replace("’", "'")
    return [*_speeches(folded), *_dreams(folded)]


def _speeches(text: str) -> Iterator[Voice]:
    end = 0
    for verb in pattern("saying").finditer(text):
        if verb.start() < end or not (me := pattern("first_person").match(text, verb.end())):
            continue
        lead = text[max(verb.start() - LEAD_REACH, 0) : verb.start()]
        gap, words = text[verb.end() : me.end()], text[me.end() : me.end() + LEAD_REACH]
        is_quoted = bool(_OPENING_MARK.search(gap))
        if pattern("own_speech").search(lead) or (not is_quoted and _is_about_her(lead + verb[0], gap, words)):
            continue
        end = _next(_CLOSING_MARK, text, me.end()) if is_quoted else _speech_end(text, me.end())
        yield Voice("speech", me.end(), end)


def _is_about_her(lead: str, gap: str, words: str) -> bool:
    """A doctor speaks of her; so does her household, unless it is telling its own news."""
    if pattern("clinician").search(lead):
        return True
    return not gap.strip() and bool(pattern("remarking").search(lead)) and not pattern("news").match(words)


def _speech_end(text: str, start: int) -> int:
    """It lasts through each next sentence that opens with the same "I", until she plainly speaks for herself."""
    end = _next(_SENTENCE_END, text, start)
    while end < len(text) and (me := pattern("first_person").match(text, end + 1)):
        if pattern("waking").match(text, me.end()):
            break
        end = _next(_SENTENCE_END, text, me.end())
    returns = pattern("herself").search(text, start + 1, end)
    return returns.start() if returns else end


def _dreams(text: str) -> Iterator[Voice]:
    end = 0
    for dream in pattern("dreaming").finditer(text):
        if dream.start() >= end:
            ends = (pattern("woke").search(text, dream.end()), pattern("waking").search(text, _after(text, dream)))
            end = min((found.start() for found in ends if found), default=len(text))
            yield Voice("dream", dream.end(), end)


def _after(text: str, found: re.Match[str]) -> int:
    return _next(_SENTENCE_END, text, found.end())


def _next(mark: re.Pattern[str], text: str, start: int) -> int:
    found = mark.search(text, start)
    return found.start() if found else len(text)
