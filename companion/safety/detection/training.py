"""Fits the classifier to the examples in data/, and measures the whole detector on them."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from companion.safety.detection.classifier import (
    LABELS,
    MODELS,
    WEIGHTS,
    Classifier,
    cue_features,
    gist,
    wording_features,
)
from companion.safety.detection.detector import detect
from companion.safety.detection.lexicon import DATA, TONGUES
from companion.safety.detection.reading import read
from providers import registry

EVERYDAY = DATA.parents[2] / "builtin" / "data"
"""The built-in extractor's examples: ordinary talk, which shows the classifier what is no emergency."""
_EVERYDAY_WEIGHT = 0.6
_STRENGTH = 4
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


def fit(labelled: Sequence[Example]) -> dict[str, Any]:
    """Each example is also shown without its cues, so that the rest must carry where the lexicons fail."""
    from scipy import sparse
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    every = [*labelled, *_everyday()]
    readings = [read(example.text, example.tongue) for example in every]
    wordings = [wording_features(reading) for reading in readings]
    rows = [wording | cue_features(reading) for wording, reading in zip(wordings, readings, strict=True)]
    seen = Counter(name for row in rows for name in row)
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform({name: row[name] for name in row if seen[name] > 1} for row in rows + wordings)
    meanings = registry.local_embedder().embed([gist(reading) for reading in readings])
    labels = [LABELS.index(example.label) for example in every] * 2
    weights = [1 if at < len(labelled) else _EVERYDAY_WEIGHT for at in range(len(every))] * 2
    saved: dict[str, Any] = {"features": vectoriser.feature_names_, "digest": digest()}
    for name, inputs in zip(MODELS, (matrix, sparse.hstack([matrix, np.vstack([meanings] * 2)]).tocsr()), strict=True):
        inputs.indices, inputs.indptr = inputs.indices.astype(np.int32), inputs.indptr.astype(np.int32)
        model = LogisticRegression(C=_STRENGTH, max_iter=300, tol=3e-4).fit(inputs, labels, sample_weight=weights)
        saved[name] = np.vstack([model.coef_.T, model.intercept_]).astype(np.float16)
    return saved


def train() -> None:
    np.savez_compressed(WEIGHTS, **fit(examples()))


def outcome(example: Example, model: Classifier | None = None) -> str:
    """`alert`, `question` or `nothing`. An emergency counts only if its own kind was found."""
    findings = [
        found for found in detect(example.text, model=model, by_meaning=True) if example.label in ("none", found.kind)
    ]
    return "nothing" if not findings else "alert" if findings[0].is_clear else "question"


def cross_validate() -> Counter[tuple[str, str]]:
    """By label and outcome. It holds examples out from the classifier, but the lexicons have seen them all."""
    labelled, counts = examples(), Counter[tuple[str, str]]()
    for fold in range(_FOLDS):
        model = Classifier(fit([example for at, example in enumerate(labelled) if at % _FOLDS != fold]))
        counts.update((example.label, outcome(example, model)) for example in labelled[fold::_FOLDS])
    return counts


@cache
def _everyday() -> list[Example]:
    """A third of them, less any that has a strong cue, since those were not labelled with danger in mind."""

    def is_calm(example: Example) -> bool:
        hits = read(example.text, example.tongue).hits
        return not any(hit.cue.points > 2 and hit.standing == "live" for hit in hits)

    return [example._replace(label="none") for example in examples(EVERYDAY) if is_calm(example)][::3]
