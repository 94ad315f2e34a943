"""The separate signs that a memory bears on what she said. A score of 1 is enough by itself."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from memory.ranking.terms import DESCRIBING, Reading

Vector = NDArray[np.float32]

_LEISURE = frozenset({"preference", "habit", "activity"})
_BASELINE_SAMPLE = 64
_FEWEST_FOR_BASELINE = 4


def by_keywords(query: Reading, memories: Sequence[Reading]) -> list[float]:
    """Shared keywords, each worth less the more of her memories hold it."""
    shared = [query.terms.keys() & memory.terms.keys() for memory in memories]
    holders = Counter(term for terms in shared for term in terms)
    rarity = {term: 1 - 0.5 * math.log(count) / math.log(len(memories) + 20) for term, count in holders.items()}
    scores = []
    for memory, terms in zip(memories, shared, strict=True):
        weights = {
            # One character counts as a word only where both texts use it as one.
            term: (max if len(term) > 1 else min)(query.terms[term], memory.terms[term])
            for term in terms
        }
        whole = [term for term, weight in weights.items() if weight >= DESCRIBING]
        # The pieces of a word that matched whole are the same evidence over again.
        apart = (term for term in terms if not any(term != word and term in word for word in whole))
        scores.append(sum(1.8 * weights[term] ** 2 * rarity[term] for term in apart))
    return scores


def by_name(query: Reading, memories: Sequence[Reading]) -> list[float]:
    """She speaks of someone whom a memory names, and the keywords missed it."""
    return [
        1.5 * any(name in query.folded and name not in query.terms.keys() & memory.terms for name in memory.names)
        for memory in memories
    ]


def by_topic(query: Reading, memories: Sequence[Reading], categories: Sequence[str]) -> list[float]:
    """Ties that share no word: an instrument and her erhu, an injection and her allergy."""
    scores = [0.0] * len(memories)
    for name, topic in query.lexicon.topics.items():
        cued = bool(topic.cues.search(query.folded))
        if not cued and not topic.things.search(query.folded):
            continue
        for index, memory in enumerate(memories):
            theirs = memory.lexicon.topics.get(name)
            if categories[index] in topic.categories or (theirs and theirs.things.search(memory.folded)):
                scores[index] = max(scores[index], 1.1 if cued else 0.3)
    return scores


def by_kind(query: Reading, memories: Sequence[Reading], categories: Sequence[str]) -> list[float]:
    """Whether each memory is the kind of thing that she is asking for."""
    asked = asks(query)
    if not asked and not query.days:
        return [0.0] * len(memories)
    return [_fit(asked, query, memory, category) for memory, category in zip(memories, categories, strict=True)]


def asks(query: Reading) -> frozenset[str]:
    return frozenset(name for name, pattern in query.lexicon.asks.items() if pattern.search(query.folded))


def is_pastime(memory: Reading, category: str) -> bool:
    lexicon = memory.lexicon
    return (
        category in _LEISURE
        and lexicon.doing.search(memory.folded) is not None
        and not (lexicon.dislike.search(memory.folded) or lexicon.chore.search(memory.folded))
    )


def _fit(asked: frozenset[str], query: Reading, memory: Reading, category: str) -> float:
    same_day, same_time = bool(query.days & memory.days), bool(query.times & memory.times)
    fit = 1.0 if same_day and (category == "plan" or "tomorrow" not in query.days) else 0.0
    if "schedule" in asked:
        if category == "plan":
            fit += 1.6 + 0.5 * same_time
        elif memory.lexicon.recurring.search(memory.folded):
            other_day = query.days - {"tomorrow"} and memory.days and not same_day
            fit += 0.0 if other_day else 1.3
    if "pastime" in asked and is_pastime(memory, category):
        if same_time:
            fit += 2.8
        elif not (query.times and memory.times) and not memory.days:
            fit += 1.1
    if "likes" in asked and (category == "preference" or memory.lexicon.liking.search(memory.folded)):
        fit += 1.1 + same_time
    return fit


def by_meaning(query: Vector | None, vectors: Sequence[Vector | None]) -> list[float]:
    """Nearness, measured from how near her memories lie to one another, since each embedder has its own scale."""
    scores = np.zeros(len(vectors))
    if query is None:
        return [0.0] * len(vectors)
    usable = {index: row for index, row in enumerate(vectors) if row is not None and row.shape == query.shape}
    if not usable:
        return [0.0] * len(vectors)
    matrix = np.stack(list(usable.values()))
    nearness = np.nan_to_num(matrix @ query)
    if len(usable) < _FEWEST_FOR_BASELINE:
        # The scale is unknown, so nearness may support other evidence but never stand alone.
        scores[list(usable)] = np.clip(nearness, 0, 1) * 0.6
    else:
        sample = np.nan_to_num(matrix[:: math.ceil(len(matrix) / _BASELINE_SAMPLE)])
        among = float(np.median((sample @ sample.T)[np.triu_indices(len(sample), 1)]))
        # A vague remark lies near everything; only standing out from the rest counts.
        baseline = max(among, float(np.median(nearness)))
        lift = (nearness - baseline) / max(1 - baseline, 0.05)
        # Among many memories, some lie near by chance.
        needed = 0.37 + 0.035 * math.log(len(usable))
        scores[list(usable)] = np.clip(lift / needed, 0, 2)
    return [float(score) for score in scores]
