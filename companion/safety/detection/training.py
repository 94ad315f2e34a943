"""Fits the classifier to the examples in data/, and measures the whole detector on them."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from companion.safety.detection.classifier import LABELS, WEIGHTS, Classifier, cue_features, wording_features
from companion.safety.detection.detector import detect
from companion.safety.detection.lexicon import DATA, TONGUES
from companion.safety.detection.reading import read

EVERYDAY = DATA.parents[2] / "builtin" / "data"
"""The built-in extractor's examples: ordinary talk, which shows the classifier what is no emergency."""
_EVERYDAY_WEIGHT = 0.25
_STRENGTH = 6
_FOLDS = 5


class Example(NamedTuple):
    text: str
    tongue: str
    label: str


def examples(folder: Path = DATA, name: str = "examples") -> list[Example]:
    found, label = [], ""
    for tongue in TONGUES:
        for line in (folder / f"{name}.{tongue}.txt").read_text("utf-8").splitlines():
            if heading := re.fullmatch(r"\[(\w+)\]", line):
                label = heading[1]
            elif line and not line.startswith("#"):
                found.append(Example(line, tongue, label))
    return found


def digest() -> str:
    sources = sorted([*DATA.glob("*.toml"), *DATA.glob("examples.*.txt")])
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


def fit(labelled: Sequence[Example]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Each emergency is also shown without its cues, so that the wording must carry where the lexicons fail."""
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    rows = []
    for example, weight in [*((one, 1.0) for one in labelled), *((one, _EVERYDAY_WEIGHT) for one in _everyday())]:
        reading = read(example.text, example.tongue)
        wording, label = wording_features(reading), LABELS.index(example.label)
        rows += [(wording | cue_features(reading), label, weight), (wording, label, weight)]
    seen = Counter(name for features, _label, _weight in rows[::2] for name in features)
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform({name: row[name] for name in row if seen[name] > 1} for row, _, _ in rows)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    _features, labels, weights = zip(*rows, strict=True)
    model = LogisticRegression(C=_STRENGTH, max_iter=300, tol=1e-3).fit(matrix, labels, sample_weight=weights)
    return list(vectoriser.feature_names_), model.coef_.T.astype(np.float16), model.intercept_


def train() -> None:
    features, weights, bias = fit(examples())
    np.savez_compressed(WEIGHTS, features=features, weights=weights, bias=bias, digest=digest())


def outcome(example: Example, model: Classifier | None = None) -> str:
    """`alert`, `question` or `nothing`. An emergency counts only if its own kind was found."""
    findings = [found for found in detect(example.text, model=model) if example.label in ("none", found.kind)]
    return "nothing" if not findings else "alert" if findings[0].is_clear else "question"


def cross_validate() -> Counter[tuple[str, str]]:
    """By label and outcome. It holds examples out from the classifier, but the lexicons have seen them all."""
    labelled, counts = examples(), Counter[tuple[str, str]]()
    for fold in range(_FOLDS):
        model = Classifier(*fit([example for at, example in enumerate(labelled) if at % _FOLDS != fold]))
        counts.update((example.label, outcome(example, model)) for example in labelled[fold::_FOLDS])
    return counts


@cache
def _everyday() -> list[Example]:
    """Less any that has a strong cue, since those were not labelled with danger in mind."""

    def is_calm(example: Example) -> bool:
        hits = read(example.text, example.tongue).hits
        return not any(hit.cue.points > 2 and hit.standing == "live" for hit in hits)

    return [example._replace(label="none") for example in examples(EVERYDAY) if is_calm(example)]
