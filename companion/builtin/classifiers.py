"""The trained models, run with numpy: what kind of clause this is, and whether a statement stands alone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from companion.builtin.features import clause_features, plain, standing_features
from companion.builtin.lexicon import DATA, lexicon_for
from providers.ports import Vectors
from providers.registry import local_embedder

WEIGHTS = DATA / "weights.npz"
LIFE = ("preference", "habit", "family", "profile", "event", "plan")
HEALTH = ("sleep", "diet", "activity", "medication", "discomfort")
FACTS = LIFE + HEALTH


class Scores(dict[str, float]):
    """How likely each kind is."""

    def of(self, *kinds: str) -> float:
        return sum(self[kind] for kind in kinds)

    def best(self, kinds: Iterable[str] = ()) -> str:
        return max(kinds or self, key=self.__getitem__)

    @property
    def fact(self) -> float:
        return self.of(*FACTS)

    @property
    def idle(self) -> float:
        """Neither a fact, nor part of one, nor part of a story."""
        return 1 - self.fact - self.of("story", "fragment")


@dataclass(frozen=True)
class Table:
    """A row of weights for each named feature."""

    rows: dict[str, int]
    weights: NDArray[np.float32]

    def total(self, features: set[str]) -> NDArray[np.float32]:
        return np.asarray(self.weights[sorted(self.rows[name] for name in features if name in self.rows)].sum(axis=0))


class Classifiers:
    def __init__(self) -> None:
        with np.load(WEIGHTS) as saved:
            self.digest = str(saved["digest"])
            self.embedder_id = str(saved["embedder"])
            self._kinds: list[str] = saved["kinds"].tolist()
            self._meaning = saved["meaning"].astype(np.float32)
            self._bias = saved["bias"]
            rows = {feature: row for row, feature in enumerate(saved["wording_features"].tolist())}
            self._wording = Table(rows, saved["wording"].astype(np.float32))
            rows = {feature: row for row, feature in enumerate(saved["shape_features"].tolist())}
            self._shape = Table(rows, saved["shape"].astype(np.float32))
            self._substance, self._standing_bias = saved["substance"].astype(np.float32), float(saved["standing_bias"])
            self.ordinary_words = frozenset(saved["ordinary_words"].tolist())

    def classify(self, folded: Sequence[str]) -> list[tuple[Scores, Vectors]]:
        """Each text's scores and embedding, in one batch."""
        texts = [plain(text, lexicon_for(text)) for text in folded]
        distinct = list(dict.fromkeys(texts))
        if not distinct:
            return []
        results = {}
        for text, vector in zip(distinct, local_embedder().embed(distinct), strict=True):
            features = clause_features(text, lexicon_for(text))
            logits = vector @ self._meaning + self._wording.total(features) / len(features) ** 0.5 + self._bias
            odds = np.exp(logits - logits.max())
            results[text] = Scores(zip(self._kinds, (odds / odds.sum()).tolist(), strict=True)), vector
        return [results[text] for text in texts]

    def standing(self, folded: Sequence[str]) -> list[float]:
        """How likely each text is to be understood alone and worth keeping."""
        texts = [plain(text, lexicon_for(text)) for text in folded]
        chances = []
        for text, vector in zip(texts, local_embedder().embed(texts) if texts else (), strict=True):
            features = standing_features(text, lexicon_for(text))
            logit = vector @ self._substance + self._shape.total(features) / len(features) ** 0.5 + self._standing_bias
            chances.append(float(1 / (1 + np.exp(-logit))))
        return chances


@cache
def classifiers() -> Classifiers:
    return Classifiers()
