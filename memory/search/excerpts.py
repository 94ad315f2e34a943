"""The part of a turn to show for a hit, with the query's words picked out."""

from itertools import groupby
from typing import NamedTuple

from memory.ranking import grams
from providers.text import HAN

LENGTH = 280
_LEAD_IN = 40


class Piece(NamedTuple):
    text: str
    marked: bool


def excerpt(text: str, query: str) -> list[Piece]:
    weights = grams.weighted(query)
    # A lone character is worth marking only where it was asked for alone.
    asked = {term for term, weight in weights.items() if weight >= 1 or (HAN.fullmatch(term) and weight > grams.FAINT)}
    asked -= {char for term in asked if len(term) == 2 and HAN.match(term) for char in term}
    marked = [False] * len(text)
    for term, start, end in grams.located(grams.plain(text)):
        if term in asked:
            marked[start:end] = [True] * (end - start)
    first = marked.index(True) if any(marked) else 0
    start = max(0, min(first - _LEAD_IN, len(text) - LENGTH))
    shown = range(start, min(len(text), start + LENGTH))
    pieces = [Piece("".join(text[at] for at in run), mark) for mark, run in groupby(shown, marked.__getitem__)]
    return [*[Piece("…", False)] * (start > 0), *pieces, *[Piece("…", False)] * (shown.stop < len(text))]
