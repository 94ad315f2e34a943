"""Searching conversations: which turns best answer a query. Weights are in standard deviations among her turns."""

import re
from collections.abc import Sequence

import numpy as np

from memory.ranking import grams, tags
from memory.ranking.index import Flags, Index
from memory.ranking.linking import Links
from memory.ranking.matching import lengths, match
from memory.ranking.query import DAY, Found, Query, Reader, Sign, Signs, best, found_at
from memory.ranking.segments import Scores
from memory.ranking.tags import tag
from providers.text import HAN, fold

_ALIAS = 0.8
_NEIGHBOURS = {1: 0.3, -1: 0.2, 2: 0.2, -2: 0.15}
"""What a turn borrows from the one so many places before it."""
_ANSWERING = 0.25
_CONVERSATION = 0.5
_SPEAKER = 4.0
_ECHO = 0.6
"""The share of its score that the companion's turn loses. It says her words back, often more briefly than she did."""
_TIME = 6.0
_KIND = 1.5
_SEEDS = 4
_LINK = 0.35
"""A share of the best match's score."""
_LINKED_ANSWER = 2.0
_NAMED = 1.0
_NEAR_ENOUGH = 0.25
"""The share of the way from her turns' usual nearness to sameness, at which meaning alone makes a hit."""


def search(index: Index, query: Query, may_read: Reader, limit: int) -> list[Found]:
    """Best first. A turn that nothing ties to the query is left out, however few that leaves."""
    if not index.count:
        return []
    speakers, weights = _speakers(index, query), grams.weighted(query.text)
    spoken = {term for name in speakers for term in grams.counted(name)}
    if not spoken >= weights.keys():
        # Friends say each other's names all the time, and hardly ever their own.
        weights |= dict.fromkeys(spoken & weights.keys(), grams.FAINT)
    words = match(index, weights)
    aliased = match(index, {term: _ALIAS for name in query.aliases for term in grams.of_phrase(name) - weights.keys()})
    meaning, near = _by_meaning(index, query)
    # Never so small that a stray character in one turn of thousands would outweigh everything else.
    spread = max(float((words.scores + aliased.scores)[index.alive].std()), 0.4)
    worded = (words.scores + aliased.scores) / spread
    matched = words.telling | aliased.telling | near
    borrowed = _borrowed(index, np.maximum(worded + meaning - worded[index.alive].mean(), 0) * matched)
    answering = index.having(*tags.wanted_answers(query.text))

    links = Links(index, may_read, grams.of_phrase, speakers.keys())
    named = _NAMED * links.named_in(query.text)
    seeding = (worded + meaning / 2 + named) * words.telling
    seeds, top = best(seeding, _SEEDS, 0.1), seeding.max()
    linked = _LINK * top * links.from_seeds({seed: float(seeding[seed] / top) ** 4 for seed in seeds})

    signs: Signs = {
        Sign.KEYWORDS: words.scores / spread,
        Sign.GRAPH: aliased.scores / spread,
        Sign.MEANING: meaning,
        Sign.CONTEXT: borrowed + _CONVERSATION * _standard(index, words.by_conversation),
        Sign.TIME: _TIME * _by_time(index, query),
        Sign.SPEAKER: _by_speaker(index, list(speakers.values())),
        Sign.KIND: _KIND * answering + _priors(index),
        Sign.LINK: (linked + named) * (1 + _LINKED_ANSWER * answering),
    }
    signs[Sign.SPEAKER] -= _ECHO * np.maximum(sum(signs.values()), 0) * index.having(tag("speaker", "companion"))
    tied = matched | (borrowed > 0.5) | (signs[Sign.LINK] > 0.5) | (signs[Sign.TIME] > _TIME / 2)
    places = best(np.where(tied & index.alive, sum(signs.values()), -np.inf), limit, -1e9)
    return [found_at(place, index.id_at(place), signs, links.through.get(place, "")) for place in places]


def _speakers(index: Index, query: Query) -> dict[str, str]:
    """Those whom the query names, in order, each with the tag of their turns."""
    text = fold(query.text)
    names = [word[0] for word in re.finditer(r"[a-z]{2,}", text)]
    names += [text[at.start() : at.start() + size] for at in HAN.finditer(text) for size in (2, 3, 4)]
    found = {name: tag("called", name) for name in dict.fromkeys(names) if len(index.holders(tag("called", name))[0])}
    if len(herself := fold(query.herself)) > 1 and herself in names:
        found[herself] = tag("speaker", "elder")
    return found


def _by_speaker(index: Index, speakers: Sequence[str]) -> Scores:
    """People mostly tell their own news, and a question is mostly about whomever it names first."""
    scores: Scores = np.maximum(index.having(*speakers[:1]), 0.7 * index.having(*speakers[1:]), dtype=np.float32)
    return _SPEAKER * scores - index.having(tag("speaker", "companion"))


def _priors(index: Index) -> Scores:
    """Someone telling of themselves is likelier to be what is wanted than a question or a word of assent."""
    sizes = np.log(lengths(index))
    fullness = np.minimum(sizes - sizes[index.alive].mean(), 0.3)
    priors = 0.7 * index.having(tags.FIRST_PERSON) - 0.5 * index.having(tags.QUESTION) + 0.5 * fullness
    return np.asarray(priors, np.float32)


def _standard(index: Index, scores: Scores) -> Scores:
    living = scores[index.alive]
    standard: Scores = (scores - living.mean()) / max(living.std(), 0.1)
    return standard


def _by_meaning(index: Index, query: Query) -> tuple[Scores, Flags]:
    scores, near = index.zeros(), np.zeros(len(index), bool)
    for embedder, pieces in query.vectors.items():
        if found := index.nearness(embedder, pieces):
            # Between the mean and the maximum: one piece that fits well beats many that fit a little.
            cosines = found.cosines[0] if len(pieces) == 1 else np.cbrt((np.maximum(found.cosines, 0) ** 3).mean(0))
            scores[found.places] = (cosines - cosines.mean()) / max(cosines.std(), 0.02)
            usual = 0.4 if found.usual is None else found.usual
            near[found.places] = found.cosines.max(0) - usual >= _NEAR_ENOUGH * (1 - usual)
    return scores, near


def _borrowed(index: Index, lent: Scores) -> Scores:
    """An answer seldom repeats the question's words, and a story runs over several turns."""
    order, borrowed = index.order, index.zeros()
    talks, asks = index.facts["conversation"], index.having(tags.QUESTION)
    for distance, share in _NEIGHBOURS.items():
        earlier, later = order[: -abs(distance)], order[abs(distance) :]
        lender, borrower = (earlier, later) if distance > 0 else (later, earlier)
        shares = share + _ANSWERING * asks[lender] * (distance == 1)
        borrowed[borrower] += shares * lent[lender] * (talks[lender] == talks[borrower])
    return borrowed


def _by_time(index: Index, query: Query) -> Scores:
    """One within the period. People tell of a day for some days after it, and less often before."""
    scores, said = index.zeros(), index.facts["said"]
    for start, end in query.periods:
        patience = min(7 * DAY, 3 * (end - start))
        outside = np.maximum(said - end, 3 * (start - said)) / patience
        scores = np.maximum(scores, np.where(outside < 0, 1, 0.85 * np.exp(-np.abs(outside))), dtype=np.float32)
    return scores
