"""Linear models over wording and cues, for what the lexicons do not list. One needs no embedder."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion.safety.detection.evidence import weigh
from companion.safety.detection.lexicon import DATA, KINDS
from companion.safety.detection.reading import Reading, Standing
from providers.ports import Vectors

WEIGHTS = DATA / "weights.npz"
LABELS = (*KINDS, "none")
MODELS = ("alone", "with_meaning")
_NOT_NOW = ("frame", "date", "weeks", "retold", "dream", "victim")
_SHORTEST = 30
"""A turn with fewer features is scaled as if it had this many, so that no one word decides."""
_LONGEST_GIST = 64
_SKIP = 4
_CUE_WEIGHT = 0.35

Features = dict[str, float]


def wording_features(reading: Reading) -> Features:
    """Words about another time are other features than the same words about now."""
    names: set[str] = set()
    for match in re.finditer("[^，。]+", reading.text):
        era = "~" if reading.time_at(match.end() - 1)[0] in _NOT_NOW else ""
        names.update(era + gram for gram in _grams(match[0], reading.lexicon.tongue))
    return dict.fromkeys(names, max(len(names), _SHORTEST) ** -0.5) | _concept_features(reading)


def _concept_features(reading: Reading) -> Features:
    present, found = [], set()
    for concept, pattern in reading.lexicon.concepts.items():
        standings = {_standing(reading, match.start()) for match in pattern.finditer(reading.text)}
        found |= {f"#{concept}{standing}" for standing in standings}
        present += [concept] if "" in standings else []
    pairs = {f"#{a} {b}" for a, b in combinations(present, 2)}
    return dict.fromkeys(found, _CUE_WEIGHT) | dict.fromkeys(pairs, max(len(pairs), 12) ** -0.5)


def _standing(reading: Reading, start: int) -> str:
    if reading.time_at(start)[0] in _NOT_NOW:
        return " then"
    return " denied" if reading.lexicon.scope["denied"].search(reading.text[max(0, start - 20) : start]) else ""


def cue_features(reading: Reading) -> Features:
    live = sorted({f"{hit.cue.kind}.{hit.cue.name}" for hit in reading.hits if hit.standing is Standing.LIVE})
    names = {f"={name}" for name in live}
    names |= {f"={a} {b}" for a, b in combinations(live, 2) if a.split(".")[0] == b.split(".")[0]}
    names |= {f"={hit.cue.kind} {hit.standing}" for hit in reading.hits if not hit.cue.adds}
    names |= {f"={kind} {level}" for kind in KINDS for level in range(min(weigh(reading, kind).points, 4))}
    return dict.fromkeys(names, _CUE_WEIGHT)


def _grams(clause: str, tongue: str) -> Iterator[str]:
    units = list(clause) if tongue == "zh" else [word[:5] + " " for word in clause.split()]
    yield from units
    yield from map("".join, pairwise(units))
    for at, unit in enumerate(units):
        yield from (f"{unit}_{later}" for later in units[at + 2 : at + _SKIP])


@dataclass(frozen=True)
class Linear:
    """A row of weights for each feature, then one for each dimension of meaning if it uses any, then the bias."""

    rows: dict[str, int]
    weights: NDArray[np.float32]

    def likelihoods(self, features: Features, meaning: Vectors | None = None) -> dict[str, float]:
        known = sorted(name for name in features if name in self.rows)
        values = np.array([features[name] for name in known], np.float32)
        logits = values @ self.weights[[self.rows[name] for name in known]] + self.weights[-1]
        if meaning is not None:
            logits += meaning @ self.weights[len(self.rows) : -1]
        odds = np.exp(logits - logits.max())
        return dict(zip(LABELS, (odds / odds.sum()).tolist(), strict=True))


class Classifier:
    def __init__(self, saved: Mapping[str, Any]) -> None:
        rows = {feature: row for row, feature in enumerate(np.asarray(saved["features"]).tolist())}
        self.alone, self.with_meaning = (Linear(rows, saved[name].astype(np.float32)) for name in MODELS)
        self.digest = str(saved["digest"])


def features_of(reading: Reading) -> Features:
    return wording_features(reading) | cue_features(reading)


def gist(reading: Reading) -> str:
    """As much as the embedder reads within the turn's budget."""
    return reading.text[-reading.lexicon.span_of(_LONGEST_GIST) :]


@cache
def classifier() -> Classifier:
    with np.load(WEIGHTS) as saved:
        return Classifier(saved)
