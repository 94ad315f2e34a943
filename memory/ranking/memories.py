"""Recall: which few memories bear on what she has just said."""

from collections.abc import Sequence

import numpy as np

from memory.ranking import evidence, tags, themes
from memory.ranking.index import Index
from memory.ranking.linking import Links
from memory.ranking.query import DAY, Found, Query, Reader, Sign, Signs, best, found_at
from memory.ranking.segments import Scores
from memory.ranking.terms import Reading, keywords, read

RELEVANT = 1.0
_SHARE_OF_BEST = 0.45
"""A memory far weaker than the best one is left out, even when there is room for it."""
_SHORTLISTS = (8, 64, 512)
"""The best may be hidden from the asker, so ever more are tried."""
_HALF_LIFE = 365 * DAY


def by_wording(index: Index, query: Query, *, personal: bool = True) -> Signs:
    """The signs that need no vector, and so can be read while the embedder works.

    There are none when nothing can be relevant: nothing `personal` answers a question about the world.
    """
    asked = read(query.text)
    if not index.count or (personal and _is_trivia(asked)):
        return {}
    return {
        Sign.KEYWORDS: evidence.by_keywords(index, asked),
        Sign.GRAPH: evidence.by_graph(index, query.aliases, asked),
        Sign.TOPIC: evidence.by_topic(index, asked),
        Sign.KIND: evidence.by_kind(index, asked),
        Sign.TIME: evidence.by_time(index, query, asked),
    }


def relevant(index: Index, query: Query, may_read: Reader, limit: int, worded: Signs | None = None) -> list[Found]:
    """Best first, and none when nothing is relevant. `worded` is what `by_wording` gave, if it was asked ahead."""
    if not (signs := by_wording(index, query) if worded is None else dict(worded)):
        return []
    # The vector of a line with no content, such as 嗯, points nowhere in particular.
    if (asked := read(query.text)).terms:
        called_for = themes.of_line(query.text, query.vectors)
        is_found, listed = sum(signs.values(), index.zeros()) >= RELEVANT, signs[Sign.TOPIC]
        learnt = evidence.by_theme(index, called_for)
        # The models have seen the word lists, so their agreeing adds little.
        signs[Sign.TOPIC] = np.maximum(listed, learnt) + np.float32(0.3) * np.minimum(listed, learnt)
        signs[Sign.MEANING] = evidence.by_meaning(index, query, asked)
        if query.vectors.keys() == {themes.model("line").embedder}:
            signs[Sign.MEANING] *= np.maximum(evidence.trust_in_meaning(index, called_for), is_found)
    scores = sum(signs.values(), index.zeros()) * (index.alive & (index.facts["until"] > query.now))
    places, through = _readable(index, scores, query.now, may_read, limit), {}
    if places and (wanted := tags.wanted_answers(query.text)):
        links = Links(index, may_read, keywords)
        matched = [place for place in places[:2] if signs[Sign.KEYWORDS][place] >= RELEVANT]
        linked = links.from_seeds({place: float(scores[place] / scores[places[0]]) ** 4 for place in matched})
        signs[Sign.LINK] = linked * index.having(*wanted) * np.float32(0.6 * scores[places[0]])
        signs[Sign.LINK][places[0]] = 0
        scores, through = scores + signs[Sign.LINK], links.through
        places = _readable(index, scores, query.now, may_read, limit)
    least = _SHARE_OF_BEST * scores[places].max(initial=0)
    return [found_at(p, index.id_at(p), signs, through.get(p, "")) for p in places if scores[p] >= least]


def _readable(index: Index, scores: Scores, now: float, may_read: Reader, limit: int) -> Sequence[int]:
    """Among near equals, what matters and what she has lately said come first."""
    candidates = np.flatnonzero(scores >= RELEVANT)
    facts = index.facts[candidates]
    standing = scores[candidates] + 0.2 * facts["weight"] * 0.5 ** (np.maximum(now - facts["said"], 0) / _HALF_LIFE)
    places: list[int] = []
    for size in _SHORTLISTS if len(candidates) else ():
        shortlist = candidates[best(standing, size, 0)].tolist()
        texts = may_read([index.id_at(place) for place in shortlist])
        places = [place for place in shortlist if index.id_at(place) in texts]
        if len(places) >= limit or len(shortlist) < size:
            break
    return places[:limit]


def _is_trivia(query: Reading) -> bool:
    return bool(query.lexicon.trivia.search(query.folded)) and not query.lexicon.herself.search(query.folded)
