"""Fits the classifier to its examples. Needs scikit-learn, which running it does not."""

import json
from collections.abc import Iterator

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from companion.builtin.examples import read_examples
from companion.replies.lexicon import parse
from companion.replies.reluctance import BIAS, FOLDER, features, weights_file
from providers.ports import Language

_NEGLIGIBLE = 0.02
_NEAR_MISS_WEIGHT = 2.0
_DECLINING_WEIGHT = 4.0


def train(language: Language) -> None:
    lexicon = parse("", language).lexicon
    texts, labels, importance = zip(*_examples(language), strict=True)
    vectoriser = CountVectorizer(analyzer=lambda text: features(text, lexicon) - {BIAS}, binary=True)
    model = LogisticRegression(C=1, max_iter=1000).fit(vectoriser.fit_transform(texts), labels, importance)
    fitted = [(BIAS, model.intercept_[0]), *zip(vectoriser.get_feature_names_out(), model.coef_[0], strict=True)]
    weights = {name: round(float(weight), 2) for name, weight in fitted if abs(weight) >= _NEGLIGIBLE}
    weights_file(lexicon.chinese).write_text(json.dumps(weights, ensure_ascii=False, separators=(",", ":")), "utf-8")


def _examples(language: Language) -> Iterator[tuple[str, bool, float]]:
    """Its own, and the extractor's as a sample of ordinary talk."""
    tongue, declining = language[:2], False
    for text in (FOLDER / f"examples.{tongue}.txt").read_text("utf-8").splitlines():
        if text.startswith("["):
            declining = text == "[declining]"
        elif not text.startswith("#"):
            yield parse(text, language).folded, declining, _DECLINING_WEIGHT if declining else _NEAR_MISS_WEIGHT
    for example in read_examples():
        if example.language == tongue and example.kind not in ("refusal", "forget"):
            yield from ((clause.text, False, 1.0) for clause in parse(example.text, language).clauses)
