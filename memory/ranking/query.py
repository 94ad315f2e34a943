"""What is being looked for, and what is found."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from memory.ranking.segments import Scores, Vectors

DAY = 86_400
PIECE = 160
"""In bytes of UTF-8 over two: about what the built-in embedder reads whole, in either language."""
_SENTENCE = re.compile(r"[^。！？!?；;\n]+?(?:[。！？!?；;\n]+[”\"]?|\.\s|$)")
_LABEL = re.compile(r"^\W*[<\[【]\w{1,20}[>\]】][:：]?")
_SHORTEST = 8


class Sign(StrEnum):
    """A reason why something was found."""

    KEYWORDS = "keywords"
    MEANING = "meaning"
    GRAPH = "graph"
    TIME = "time"
    TOPIC = "topic"
    KIND = "kind"
    LINK = "link"
    CONTEXT = "context"
    SPEAKER = "speaker"
    VIKING = "viking"


Signs = dict[Sign, Scores]
Reader = Callable[[Sequence[str]], Mapping[str, str]]
"""The texts of those documents, among the ids given, that the asker may have."""


class Period(NamedTuple):
    start: float
    end: float


@dataclass(frozen=True)
class Query:
    text: str
    now: float = 0.0
    vectors: Mapping[str, Vectors] = field(default_factory=dict)
    """By embedder, a row for each piece of the text."""
    aliases: Sequence[str] = ()
    """The graph's other names for whoever the text names."""
    periods: Sequence[Period] = ()
    herself: str = ""
    """Her name, by which the text may ask for her own words."""


@dataclass(frozen=True)
class Found:
    id: str
    score: float
    signs: Mapping[Sign, float]
    through: str = ""
    """The person or thing that links it to another that was found."""


def found_at(place: int, key: str, signs: Signs, through: str = "") -> Found:
    parts = {sign: float(scores[place]) for sign, scores in signs.items()}
    return Found(key, sum(parts.values()), {sign: part for sign, part in parts.items() if part >= 0.05}, through)


def best(scores: Scores, count: int, least: float) -> list[int]:
    """The places of the highest scores that reach `least`, best first."""
    places = np.flatnonzero(scores >= least)
    if len(places) > count:
        places = np.sort(places[np.argpartition(-scores[places], count)[:count]])
    return [int(place) for place in places[np.argsort(-scores[places], kind="stable")]]


def passages(text: str, most: int) -> list[str]:
    """A text in pieces that an embedder reads whole."""
    return _grouped(_sentences(text), max(PIECE, _size(text) // most), most) if _size(text) > PIECE * 1.5 else [text]


def thoughts(text: str, most: int) -> list[str]:
    """A query, sentence by sentence: one vector for several thoughts lies near none of them."""
    sentences = [bare for sentence in _sentences(text) if re.search(r"\w", bare := _LABEL.sub("", sentence))]
    pieces: list[str] = []
    for sentence in sentences:
        if pieces and min(_size(sentence), _size(pieces[-1])) < _SHORTEST:
            pieces[-1] += sentence
        else:
            pieces.append(sentence)
    if len(pieces) > most:
        pieces = _grouped(pieces, _size(text) // most, most)
    return [piece.strip() for piece in pieces] or [text]


def _size(text: str) -> int:
    return len(text.encode(errors="ignore")) // 2


def _sentences(text: str) -> list[str]:
    """Speech may have no stops at all, and is then cut by length."""
    found = []
    for sentence in _SENTENCE.findall(text):
        step = max(1, len(sentence) * PIECE // max(PIECE, _size(sentence)))
        found += [sentence[start : start + step] for start in range(0, len(sentence), step)]
    return found


def _grouped(sentences: Sequence[str], size: int, most: int) -> list[str]:
    pieces = [""]
    for sentence in sentences:
        if pieces[-1] and _size(pieces[-1] + sentence) > size and len(pieces) < most:
            pieces.append("")
        pieces[-1] += sentence
    return pieces
