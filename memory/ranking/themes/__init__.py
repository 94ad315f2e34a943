"""What a line calls for, and what a memory is good for: a box of eclairs and her diabetes share the theme `sugar`.

Two linear models, one for lines and one for memories, read a text's wording and the built-in embedder's vector.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from memory.ranking import fields
from memory.ranking.lexicon import lexicon_for
from memory.ranking.segments import Vectors
from providers.text import HAN, english_stem, fold

DATA = Path(__file__).parent / "data"
WEIGHTS = DATA / "weights.npz"
NONE = "none"
"""The theme of small talk, of questions about the world, and of memories that only their own words call up."""
Side = Literal["line", "memory"]
SIDES: tuple[Side, ...] = ("line", "memory")
_LEAST = 0.03


@dataclass(frozen=True)
class Model:
    embedder: str
    themes: list[str]
    features: dict[str, int]
    wording: Vectors
    meaning: Vectors
    centre: Vectors
    bias: Vectors

    @classmethod
    def of(cls, saved: Mapping[str, Any], side: Side) -> Self:
        features = {name: row for row, name in enumerate(saved[f"{side}.features"].tolist())}
        arrays = (saved[f"{side}.{name}"].astype(np.float32) for name in ("wording", "meaning", "centre", "bias"))
        return cls(str(saved["embedder"]), saved["themes"].tolist(), features, *arrays)

    def read(self, text: str, vector: Vectors | None) -> dict[str, float]:
        """The likely themes, each with its probability."""
        found = features(text)
        rows = [self.features[name] for name in found if name in self.features]
        logits = self.bias + self.wording[rows].sum(0) * feature_weight(found)
        if vector is not None:
            logits += np.vecdot(self.meaning, vector - self.centre)
        odds = np.exp(logits - logits.max())
        odds /= odds.sum()
        return {self.themes[place]: float(odds[place]) for place in np.flatnonzero(odds >= _LEAST)}


def of_line(text: str, vectors: Mapping[str, Vectors]) -> dict[str, float]:
    """A line has the themes of any of its sentences, and is idle only as far as all of them are."""
    return _read(model("line"), text, vectors)


def of_memory(text: str, vectors: Mapping[str, Vectors]) -> dict[str, float]:
    return {theme: odds for theme, odds in _read(model("memory"), text, vectors).items() if theme != NONE}


def _read(reader: Model, text: str, vectors: Mapping[str, Vectors]) -> dict[str, float]:
    """Without a vector from the embedder that it was trained on, the wording decides."""
    readings = [reader.read(text, vector) for vector in vectors.get(reader.embedder, [None])]
    return {
        theme: (min if theme == NONE else max)(reading.get(theme, 0) for reading in readings)
        for theme in {theme for reading in readings for theme in reading}
    }


def features(text: str) -> set[str]:
    """Characters and their pairs, or the stems of words, and the word lists that hold any of them."""
    folded = fold(text)
    lexicon = lexicon_for(folded)
    # Who came, and on which day, says nothing of the theme.
    for incidental in lexicon.role, *lexicon.days.values():
        folded = incidental.sub(" ", folded)
    runs = re.findall(f"{HAN.pattern}+", folded)
    found = {*"".join(runs), *(first + second for run in runs for first, second in pairwise(run))}
    found |= {english_stem(word) for word in re.findall("[a-z]{2,}", folded) if word not in lexicon.stop}
    listed = {f"#{name}" for name in fields.evoked_by(folded)} | {f"##{name}" for name in fields.holding(folded)}
    return (found - lexicon.stop) | listed


def feature_weight(found: set[str]) -> float:
    return float(max(len(found), 4) ** -0.25)


@cache
def model(side: Side) -> Model:
    with np.load(WEIGHTS) as saved:
        return Model.of(saved, side)
