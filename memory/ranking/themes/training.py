"""Fits both models to the examples in data/."""

import hashlib
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from memory.ranking.segments import Vectors
from memory.ranking.themes import DATA, NONE, SIDES, Side, feature_weight, features

_TONGUES = ("zh", "en")
_WORD_WEIGHT = 0.5
_OTHER_SIDE_WEIGHT = 0.3
"""A line may speak of a theme as a memory would, and the other way about."""
_BLIND_WEIGHT = 0.3
"""Each example is also shown without its vector, since the embedder may be down, or another."""
_STRENGTH = 30
_MEANING = 1.5
"""How much the vector counts beside the wording."""
_NEGLIGIBLE = 0.1


class Example(NamedTuple):
    text: str
    theme: str
    weight: float


def examples(side: Side) -> Iterator[Example]:
    for tongue in _TONGUES:
        lists = tomllib.loads((DATA.parents[1] / "lexicons" / f"fields.{tongue}.toml").read_text("utf-8"))
        theme = ""
        for row in (DATA / f"examples.{tongue}.txt").read_text("utf-8").splitlines():
            if heading := re.fullmatch(r"\[(.+)\]", row):
                theme, *names = heading[1].split()
                for name in names:
                    words = lists["cautions"][name[:-1]][SIDES.index(side)] if "!" in name else lists["fields"][name]
                    yield from (Example(word.replace("_", " "), theme, _WORD_WEIGHT) for word in words.split())
            elif row.startswith(">" if side == "line" else "<"):
                yield from (Example(text.strip(), theme, 1) for text in row[1:].split("|"))


def digest() -> str:
    """Of everything that the weights were fitted to."""
    return hashlib.sha256(repr([list(examples(side)) for side in SIDES]).encode()).hexdigest()


def fit(embed: Callable[[Sequence[str]], Vectors]) -> dict[str, Any]:
    themes = sorted({example.theme for example in examples("line")})
    saved: dict[str, Any] = {"digest": digest(), "themes": themes}
    for side, other in SIDES, SIDES[::-1]:
        borrowed = [e._replace(weight=e.weight * _OTHER_SIDE_WEIGHT) for e in examples(other) if e.theme != NONE]
        # Where both sides give an example, this side's weight holds.
        every = list({example[:2]: example for example in (*borrowed, *examples(side))}.values())
        fitted = _fit_side(every, embed([example.text for example in every]))
        saved |= {f"{side}.{name}": value for name, value in fitted.items()}
    return saved


def _fit_side(every: Sequence[Example], vectors: Vectors) -> dict[str, Any]:
    from scipy import sparse
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    texts, themes, weights = zip(*every, strict=True)
    vectoriser, centre = DictVectorizer(dtype=np.float32), vectors.mean(0)
    wording = vectoriser.fit_transform(dict.fromkeys(found, feature_weight(found)) for found in map(features, texts))
    inputs = sparse.bmat([[wording, sparse.csr_matrix((vectors - centre) * _MEANING)], [wording, None]], "csr")
    inputs.indices, inputs.indptr = inputs.indices.astype(np.int32), inputs.indptr.astype(np.int32)
    fitted = LogisticRegression(C=_STRENGTH, tol=3e-4).fit(
        inputs, themes * 2, sample_weight=[*weights, *(weight * _BLIND_WEIGHT for weight in weights)]
    )
    by_wording, by_meaning = np.hsplit(fitted.coef_, [wording.shape[1]])
    arrays = {
        "wording": (by_wording * (abs(by_wording) > _NEGLIGIBLE)).T,
        "meaning": by_meaning * _MEANING,
        "centre": centre,
        "bias": fitted.intercept_,
    }
    return {"features": vectoriser.feature_names_} | {name: array.astype(np.float16) for name, array in arrays.items()}
