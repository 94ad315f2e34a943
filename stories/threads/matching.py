"""Telling whether two passages are about one experience."""

import math
import re
from collections.abc import Mapping, Sequence
from uuid import UUID

from memory.ranking.terms import DESCRIBING, NAMING, SYNONYM_MARK, read
from providers.text import HAN
from stories.lexicon import lexicon_for

MENTIONED = 0.9
"""The likeness of a passage that names one thing from a story."""

_COMMONPLACE = 0.35
_DOING = 0.6
_MOST_IN_COMMON = 1.05
_MOST_STORIES = 3
_USUAL_TERMS = 30
_ROOT = 6


class Passage:
    """Words to be compared with many stories. `among`, folded, shows which things she names all the time."""

    def __init__(self, text: str, among: Sequence[str] = ()) -> None:
        self._folded, self._weights = read(text).folded, _weights(text)
        for term, weight in self._weights.items():
            if weight > _COMMONPLACE and sum(term in story for story in among) > _MOST_STORIES + len(among) // 50:
                self._weights[term] = _COMMONPLACE

    def glance(self, folded: str) -> float:
        """Cheap enough for every story that she has."""
        return sum(weight for term, weight in self._weights.items() if term in folded)

    def likeness(self, story: str) -> float:
        """Roughly, how many things they both name. Long texts share words by chance, so theirs count for less."""
        ours, theirs, folded = self._weights, _weights(story), read(story).folded
        shared = {term: min(weight, theirs[term]) for term, weight in ours.items() if term in theirs}
        # The segmenter cuts the same words differently in another sentence: 卖鸡蛋 and 鸡蛋, 摊 and 摆摊.
        for terms, text in ((ours, folded), (theirs, self._folded)):
            for term, weight in terms.items():
                if HAN.match(term) and term in text and not any(term in other or other in term for other in shared):
                    shared[term] = weight if len(term) > 1 else min(weight, _COMMONPLACE)
        common = sum(weight for weight in shared.values() if weight <= _COMMONPLACE)
        total = sum(shared.values()) - common + min(common, _MOST_IN_COMMON)
        return total / max(1.0, math.sqrt(len(ours) * len(theirs)) / _USUAL_TERMS)


def likeness(passage: str, story: str) -> float:
    return Passage(passage).likeness(story)


def names_something(text: str) -> bool:
    return any(weight > _COMMONPLACE for weight in _weights(text).values())


def particulars(text: str) -> set[str]:
    """The things that set a text apart from her other stories."""
    return {term for term, weight in _weights(text).items() if weight >= NAMING}


def same_question(one: str, other: str) -> bool:
    """Whether most of what the shorter one asks about is in the longer."""
    ours, theirs = sorted((set(_weights(one)), set(_weights(other))), key=len)
    return one == other or (bool(ours) and len(ours & theirs) >= 0.7 * len(ours))


def naming(subject: str, texts: Mapping[UUID, str]) -> list[UUID]:
    """The texts that come nearest to a subject given in a few words: all of those, and none that share nothing."""
    terms = _weights(subject)
    scores = {key: sum(terms[term] for term in terms if _holds(text, term)) for key, text in texts.items()}
    best = max(scores.values(), default=0)
    return [key for key, score in scores.items() if score and score >= best / 2 + _COMMONPLACE / 2]


def _holds(text: str, term: str) -> bool:
    reading = read(text)
    # Chinese verbs come apart: 离的婚, 住过三个月院.
    apart = len(term) == 2 and all(map(HAN.match, term)) and re.search(rf"{term[0]}\w{{0,5}}{term[1]}", reading.folded)
    # The stemmer parts "foreclosure" from "foreclosed".
    is_kindred = term.isascii() and len(term) >= _ROOT and re.search(rf"\b{re.escape(term[:_ROOT])}", reading.folded)
    return term in reading.terms or bool(apart or is_kindred)


def _weights(text: str) -> dict[str, float]:
    """Kin and everyday things turn up in every story, and verbs in many."""
    commonplace = lexicon_for(text).commonplace
    return {
        term: _COMMONPLACE
        if term.startswith(SYNONYM_MARK) or term in commonplace
        else 1.0
        if weight >= NAMING
        else _DOING
        for term, weight in read(text).terms.items()
        if weight >= DESCRIBING
    }
