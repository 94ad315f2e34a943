"""Fits the classifiers to the examples. Needs scikit-learn, which running them does not."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict

from companion.builtin.classifiers import FACTS, HEALTH
from companion.builtin.examples import Example, digest, read_examples
from companion.builtin.features import clause_features, plain, standing_features
from companion.builtin.leaning import standing_samples
from companion.builtin.lexicon import LANGUAGES, lexicon_of
from memory.understanding.breaks import gap_features, tokens
from providers.registry import local_embedder
from providers.text import fold

WORDING_WEIGHT = 1.4
"""The length of a clause's n-gram vector, beside its embedding's 1."""
SHAPE_WEIGHT = 2.0
PUNCTUATION = re.compile(r"[，。,.] ?")


@dataclass(frozen=True)
class Sample:
    example: Example
    source: int
    """Samples cut from one example share a fold, so that none is tested on its own variant."""
    variant: bool = False


@dataclass(frozen=True)
class Accuracy:
    """Five-fold cross-validation over one language's clauses."""

    language: str
    clauses: int
    kind: float
    keep_or_drop: float


def train(destination: Path, breaks: Path) -> None:
    examples = read_examples()
    samples = list(_samples(examples))
    features, matrix = _clause_matrix(samples)
    kinds = _clause_model().fit(matrix, [sample.example.kind for sample in samples])
    gap_sets, is_break = zip(*_gaps(examples), strict=True)
    gap_names, gap_matrix = _indicators(gap_sets, at_least=6)
    gaps = LogisticRegression(C=0.3, max_iter=500).fit(gap_matrix, is_break)
    weights = gaps.coef_[0].round(2).astype(np.float16)
    np.savez_compressed(breaks, features=gap_names, weights=weights, bias=gaps.intercept_[0])
    english = " ".join(example.text for example in examples if example.language == "en")
    np.savez_compressed(
        destination,
        digest=digest(),
        embedder=local_embedder().id,
        kinds=kinds.classes_,
        wording_features=features,
        wording=(kinds.coef_.T[: len(features)] * WORDING_WEIGHT).round(2).astype(np.float16),
        meaning=kinds.coef_.T[len(features) :].astype(np.float16),
        bias=kinds.intercept_.astype(np.float32),
        **_standing_weights(),
        ordinary_words=sorted(set(re.findall(r"\b[a-z]+\b", english))),
    )


def _standing_weights() -> dict[str, Any]:
    languages, texts, stands, weights = zip(*standing_samples(), strict=True)
    texts = tuple(plain(text, lexicon_of(language)) for language, text in zip(languages, texts, strict=True))
    sets = [standing_features(text, lexicon_of(language)) for language, text in zip(languages, texts, strict=True)]
    names, shapes = _indicators(sets, at_least=3)
    scale = sparse.diags([SHAPE_WEIGHT / len(features) ** 0.5 for features in sets])
    matrix = sparse.hstack([scale @ shapes, local_embedder().embed(texts)], format="csr")
    model = LogisticRegression(C=2, max_iter=500, class_weight="balanced").fit(matrix, stands, sample_weight=weights)
    return {
        "shape_features": names,
        "shape": (model.coef_[0][: len(names)] * SHAPE_WEIGHT).round(2).astype(np.float16),
        "substance": model.coef_[0][len(names) :].astype(np.float16),
        "standing_bias": model.intercept_[0],
    }


def cross_validate() -> list[Accuracy]:
    samples = list(_samples(read_examples()))
    truth = np.array([sample.example.kind for sample in samples])
    guess = cross_val_predict(
        _clause_model(),
        _clause_matrix(samples)[1],
        truth,
        groups=[sample.source for sample in samples],
        cv=StratifiedGroupKFold(5, shuffle=True, random_state=0),
    )
    same_fate = np.isin(truth, [*FACTS, "story"]) == np.isin(guess, [*FACTS, "story"])
    results = []
    for language in LANGUAGES:
        chosen = np.array([sample.example.language == language and not sample.variant for sample in samples])
        results.append(Accuracy(language, chosen.sum(), (truth == guess)[chosen].mean(), same_fate[chosen].mean()))
    return results


def _clause_model() -> Any:
    return LogisticRegression(C=12, max_iter=500, class_weight="balanced")


def _samples(examples: Sequence[Example]) -> Iterator[Sample]:
    for source, (language, kind, text) in enumerate(examples):
        folded = fold(text)
        for clause in filter(None, PUNCTUATION.split(folded)) if kind == "story" else [folded]:
            yield Sample(Example(language, kind, plain(clause, lexicon_of(language))), source)
        if kind in FACTS and re.match(r"i \w+ \w+ ", folded + " ") and source % 2:
            yield Sample(Example(language, kind, folded[2:]), source, variant=True)
        # Speech drops its subject freely, and an illness is the same kind of fact whoever has it.
        if kind in FACTS and kind != "family" and re.match("我(?![们家的老这个])....", folded):
            yield Sample(Example(language, kind, folded[1:]), source, variant=True)
            if kind in HEALTH and source % 3 == 0:
                someone = ("我老伴", "我儿子", "她", "我姐姐", "隔壁邻居")[source % 5]
                yield Sample(Example(language, kind, someone + folded[1:]), source, variant=True)


def _clause_matrix(samples: Sequence[Sample]) -> tuple[list[str], Any]:
    sets = [clause_features(sample.example.text, lexicon_of(sample.example.language)) for sample in samples]
    names, wording = _indicators(sets, at_least=2)
    scale = sparse.diags([WORDING_WEIGHT / len(features) ** 0.5 for features in sets])
    meaning = local_embedder().embed([sample.example.text for sample in samples])
    return names, sparse.hstack([scale @ wording, meaning], format="csr")


def _indicators(sets: Sequence[set[str]], at_least: int) -> tuple[list[str], Any]:
    counts = Counter(name for features in sets for name in features)
    names = sorted(name for name, count in counts.items() if count >= at_least)
    column = {name: index for index, name in enumerate(names)}
    rows = [sorted(column[name] for name in features if name in column) for features in sets]
    columns = [index for row in rows for index in row]
    starts = [0, *accumulate(map(len, rows))]
    return names, sparse.csr_matrix((np.ones(len(columns)), columns, starts), shape=(len(rows), len(names)))


def _gaps(examples: Sequence[Example]) -> Iterator[tuple[set[str], bool]]:
    """Examples run together without punctuation, as a recogniser writes them."""
    shuffler = random.Random(0)
    for lexicon in map(lexicon_of, LANGUAGES):
        space = lexicon.phrases["space"]
        texts = [fold(text) for language, kind, text in examples if language == lexicon.language and kind != "fragment"]
        for _ in range(3):
            shuffler.shuffle(texts)
            for at in range(0, len(texts), 4):
                clauses = [clause for text in texts[at : at + 4] for clause in PUNCTUATION.split(text) if clause]
                clauses = [re.sub("^我(?![们家的])(?=...)", "", c) if shuffler.random() < 0.4 else c for c in clauses]
                starts = set(accumulate(len(clause + space) for clause in clauses))
                parts = tokens(space.join(clauses), lexicon)
                yield from zip(gap_features(parts), (word.start in starts for word in parts[1:]), strict=True)
