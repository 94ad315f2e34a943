"""Fits the classifier of requests to its examples. Needs scikit-learn, which running it does not."""

import json
import re
from collections.abc import Iterator

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from companion.builtin.examples import read_examples
from companion.privacy.classifier import BIAS, DATA, KINDS, features, weights_file
from companion.privacy.lexicon import lexicon_of
from providers.text import fold

_NEGLIGIBLE = 0.04
_OWN_WEIGHT = 4.0


def train(tongue: str) -> None:
    lexicon = lexicon_of(tongue)
    texts, kinds, importance = zip(*_examples(tongue), strict=True)
    vectoriser = CountVectorizer(analyzer=lambda text: features(text, lexicon) - {BIAS}, binary=True)
    model = LogisticRegression(C=1, max_iter=1000).fit(vectoriser.fit_transform(texts), kinds, importance)
    assert tuple(model.classes_) == KINDS
    fitted = [(BIAS, model.intercept_), *zip(vectoriser.get_feature_names_out(), model.coef_.T, strict=True)]
    weights = {name: row.round(2).tolist() for name, row in fitted if abs(row).max() >= _NEGLIGIBLE}
    weights_file(tongue).write_text(json.dumps(weights, ensure_ascii=False, separators=(",", ":")), "utf-8")


def _examples(tongue: str) -> Iterator[tuple[str, str, float]]:
    """Its own, and the extractor's as a sample of ordinary talk."""
    kind = ""
    for text in (DATA / f"examples.{tongue}.txt").read_text("utf-8").splitlines():
        if text.startswith("["):
            kind = text.strip("[]")
        elif not text.startswith("#"):
            yield fold(text), kind, _OWN_WEIGHT
    for example in read_examples():
        if example.language == tongue and example.kind not in ("refusal", "forget"):
            yield from ((clause, "nothing", 1.0) for clause in re.split("[，。,.]", fold(example.text)) if clause)
