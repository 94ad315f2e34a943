"""What changed from one revision to the next."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from core.access import Scope
from providers.text import HAN, words
from stories import reading
from stories.models import StoryRevision

REACH = 5
REWORDED = 0.5
"""Sentences less alike than this are shown as one removed and one added."""


@dataclass(frozen=True)
class Piece:
    kind: Literal["same", "added", "removed"]
    text: str


def since(scope: Scope, before: StoryRevision | None, after: StoryRevision) -> list[Piece]:
    return between(wording(scope, before) if before else [], wording(scope, after), gap_for(scope))


def wording(scope: Scope, revision: StoryRevision) -> list[str]:
    return list(reading.sentences(scope, revision.pk).values_list("text", flat=True))


def gap_for(scope: Scope) -> str:
    return " " if scope.elder.language == "en" else ""


def between(old: Sequence[str], new: Sequence[str], gap: str = "") -> list[Piece]:
    """Without its removed pieces it reads as `new`, and without its added ones as `old`."""
    pieces: list[Piece] = []
    for tag, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        removed, added = ([text + gap for text in side] for side in (old[old_from:old_to], new[new_from:new_to]))
        if tag == "equal":
            pieces.append(Piece("same", "".join(added)))
            continue
        for sentence in removed:
            at = next((at for at, other in enumerate(added[:REACH]) if _is_rewording(sentence, other)), None)
            if at is None:
                pieces.append(Piece("removed", sentence))
            else:
                pieces += [Piece("added", "".join(added[:at])), *_within(sentence, added[at])]
                added = added[at + 1 :]
        pieces.append(Piece("added", "".join(added)))
    return [piece for piece in pieces if piece.text]


def _is_rewording(old: str, new: str) -> bool:
    return SequenceMatcher(None, _words(old), _words(new)).ratio() >= REWORDED


def _within(old: str, new: str) -> Iterator[Piece]:
    before, after = _words(old), _words(new)
    for tag, old_from, old_to, new_from, new_to in SequenceMatcher(None, before, after).get_opcodes():
        if tag != "equal":
            yield Piece("removed", "".join(before[old_from:old_to]))
        yield Piece("same" if tag == "equal" else "added", "".join(after[new_from:new_to]))


def _words(text: str) -> list[str]:
    if HAN.search(text):
        return [text[word.start : word.end] for word in words(text)]
    return re.findall(r"[\w'’]+|\W", text)
