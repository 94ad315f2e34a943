"""The trained model of where unpunctuated speech breaks into clauses. `weilu train` writes its weights."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from memory.understanding.lexicon import DATA, Lexicon
from providers.text import Word, words

BREAK_WEIGHTS = DATA / "breaks.npz"


def break_chances(parts: Sequence[Word]) -> list[float]:
    """How likely a clause is to begin at each word but the first."""
    weights, bias = _model()
    return [1 / (1 + math.exp(-bias - math.fsum(weights.get(name, 0) for name in gap))) for gap in gap_features(parts)]


@cache
def _model() -> tuple[dict[str, float], float]:
    with np.load(BREAK_WEIGHTS) as saved:
        return dict(zip(saved["features"].tolist(), saved["weights"].tolist(), strict=True)), float(saved["bias"])


def tokens(folded: str, lexicon: Lexicon) -> list[Word]:
    if lexicon.language == "zh":
        return [word for word in words(folded) if word.text.strip()]
    # English has no tagger here; a word's ending stands in for its part of speech.
    return [Word(found[0], found[0][-2:], *found.span()) for found in re.finditer(r"[\w'-]+", folded)]


def gap_features(parts: Sequence[Word]) -> Iterator[set[str]]:
    """One set for the gap before each word but the first."""
    edge = Word("#", "#", 0, 0)
    padded = [edge, *parts, edge]
    for far_left, left, right, far_right in zip(padded, padded[1:], padded[2:], padded[3:], strict=False):
        yield {
            f"l {left.text}",
            f"r {right.text}",
            f"ll {far_left.text}",
            f"rr {far_right.text}",
            f"lc {left.text[-1]}",
            f"rc {right.text[0]}",
            f"lt {left.tag}",
            f"rt {right.tag}",
            f"lr {left.text} {right.text}",
            f"l2 {far_left.text} {left.text}",
            f"r2 {right.text} {far_right.text}",
            f"tt {left.tag} {right.tag}",
            f"tw {left.tag} {right.text}",
            f"wt {left.text} {right.tag}",
            f"lt2 {far_left.tag} {left.tag}",
            f"rt2 {right.tag} {far_right.tag}",
            f"rwt {right.text} {far_right.tag}",
            f"ltt {far_left.tag} {left.tag} {right.tag}",
            f"rtt {left.tag} {right.tag} {far_right.tag}",
        }
