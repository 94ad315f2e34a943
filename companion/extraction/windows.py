"""Cuts a long conversation into parts that a model can read well, and finds its quotes in them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from companion.extraction.proposals import HIDDEN, Line, Quote
from companion.grounding.tokens import plain

WINDOW = 3000
"""Characters of new speech. The answer repeats them several times over, and must fit the model's output limit."""
OVERLAP = 500
TURN_COST = 30
"""What a turn's number and speaker add, so that many tiny turns fill a window too."""
_CUTS = [re.compile(pattern) for pattern in (r"[。！？!?\n]|\.\s", r"[，；;]|,\s", r"\s")]


@dataclass(frozen=True)
class Passage:
    """A turn, or part of a long one."""

    line: Line
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.line.text[self.start : self.end]

    @property
    def cost(self) -> int:
        return self.end - self.start + TURN_COST


@dataclass(frozen=True)
class Window:
    context: Sequence[Passage]
    """The end of the window before."""
    passages: Sequence[Passage]

    def is_new(self, quote: Quote) -> bool:
        """False only for words that lie wholly in the context."""
        return quote.start == quote.end or not any(
            old.line.number == quote.line and quote.end <= old.end for old in self.context
        )

    def locate(self, turn: int, words: str) -> Quote:
        """Where the words stand, punctuation and script aside. If nowhere, an empty quote, which the gate refuses."""
        shown = [passage for passage in (*self.context, *self.passages) if passage.line.number == turn]
        wanted = "".join(filter(_counts, plain(words)))
        if not shown or not wanted:
            return Quote(turn, 0, 0)
        offset = shown[0].start
        text = plain(shown[0].line.text[offset : shown[-1].end])
        places = [at for at, char in enumerate(text) if _counts(char)]
        found = [
            Quote(turn, offset + places[match.start()], offset + places[match.start() + len(wanted) - 1] + 1)
            for match in re.finditer(f"(?={re.escape(wanted)})", "".join(text[at] for at in places))
        ]

        def fit(quote: Quote) -> tuple[bool, int]:
            """Words said twice most likely mean the place where they are a whole clause."""
            edges = text[quote.start - offset - 1 : quote.start - offset], text[quote.end - offset :][:1]
            return self.is_new(quote), sum(not edge.isalnum() for edge in edges)

        return max(found, key=fit, default=Quote(turn, 0, 0))


def _counts(char: str) -> bool:
    return char.isalnum() or char == HIDDEN


def windows(lines: Sequence[Line]) -> Iterator[Window]:
    context: list[Passage] = []
    passages: list[Passage] = []
    used = 0
    for passage in (passage for line in lines for passage in _passages(line)):
        if passages and used + passage.cost > WINDOW:
            yield Window(context, passages)
            context, passages, used = _tail(passages), [], 0
        passages.append(passage)
        used += passage.cost
    if passages:
        yield Window(context, passages)


def _passages(line: Line) -> Iterator[Passage]:
    start, room = 0, WINDOW - TURN_COST
    while len(line.text) - start > room:
        end = max(_cuts(line.text, start + room // 2, start + room), default=start + room)
        yield Passage(line, start, end)
        start = end
    if line.text[start:].strip():
        yield Passage(line, start, len(line.text))


def _cuts(text: str, start: int, end: int) -> list[int]:
    """The best places to cut: after sentences, else after clauses, else after words."""
    return next(filter(None, ([cut.end() for cut in kind.finditer(text, start, end)] for kind in _CUTS)), [])


def _tail(passages: Sequence[Passage]) -> list[Passage]:
    tail: list[Passage] = []
    room = OVERLAP
    for passage in reversed(passages):
        if passage.cost > room:
            if (earliest := passage.end - room + TURN_COST) < passage.end - TURN_COST:
                start = min(_cuts(passage.line.text, earliest, passage.end - 1), default=earliest)
                tail.append(Passage(passage.line, start, passage.end))
            break
        tail.append(passage)
        room -= passage.cost
    return tail[::-1]
