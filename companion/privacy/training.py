"""Fits the classifier of requests to its examples. Needs scikit-learn, which running it does not."""

import json
import re
from collections.abc import Iterator

import numpy as np
from scipy.sparse import hstack
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from companion.builtin.examples import read_examples
from companion.privacy.classifier import BIAS, DATA, KINDS, WEIGHTS, features
from companion.privacy.lexicon import lexicon_for
from providers import registry
from providers.text import fold

_NEGLIGIBLE = 0.05
_OWN_WEIGHT = 4.0
_MEANING_SCALE = 6.0
_ORDINARY_EMBEDDED = 900
"""The most request-like of ordinary talk. The rest never gets as far as the embedder."""


def train() -> None:
    own, ordinary = list(_own()), sorted(set(_ordinary()))
    texts = [text for text, _kind in own] + ordinary
    kinds = np.array([kind for _text, kind in own] + ["nothing"] * len(ordinary))
    importance = np.array([_OWN_WEIGHT] * len(own) + [1.0] * len(ordinary))
    vectoriser = CountVectorizer(analyzer=lambda text: features(text, lexicon_for(text)) - {BIAS}, binary=True)
    wording = vectoriser.fit_transform(texts)
    alone = LogisticRegression(C=1, max_iter=1000).fit(wording, kinds, importance)
    assert tuple(alone.classes_) == KINDS

    innocence = alone.predict_proba(wording[len(own) :])[:, KINDS.index("nothing")]
    hard = [*range(len(own)), *(len(own) + np.argsort(innocence)[:_ORDINARY_EMBEDDED])]
    vectors = registry.local_embedder().embed([texts[at] for at in hard]) * _MEANING_SCALE
    both = hstack([wording[hard], vectors]).tocsr()
    together = LogisticRegression(C=1, max_iter=1000).fit(both, kinds[hard], importance[hard])

    names = vectoriser.get_feature_names_out()
    rows = zip(names, np.vstack([alone.coef_, together.coef_[:, : len(names)]]).T, strict=True)
    fitted = [(BIAS, np.hstack([alone.intercept_, together.intercept_])), *rows]
    weights = {
        "wording": {name: row.round(2).tolist() for name, row in fitted if abs(row).max() >= _NEGLIGIBLE},
        "meaning": (together.coef_[:, len(names) :].T * _MEANING_SCALE).round(2).tolist(),
    }
    WEIGHTS.write_text(json.dumps(weights, ensure_ascii=False, separators=(",", ":")), "utf-8")


def _own() -> Iterator[tuple[str, str]]:
    kind = ""
    for file in sorted(DATA.glob("examples.*.txt")):
        for text in file.read_text("utf-8").splitlines():
            if text.startswith("["):
                kind = text.strip("[]")
            elif not text.startswith("#"):
                yield fold(text), kind


def _ordinary() -> Iterator[str]:
    """The extractor's examples, as a sample of ordinary talk."""
    for example in read_examples():
        if example.kind not in ("refusal", "forget"):
            text = fold(example.text).strip("。. ")
            yield from filter(None, map(str.strip, [text, *re.split("[，。,.]", text)]))
