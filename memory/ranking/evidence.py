"""The separate signs that a memory bears on what she said. A score of 1 is enough by itself."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from memory.ranking import fields, tags, themes
from memory.ranking.index import Flags, Index, Places
from memory.ranking.query import DAY, Query, best
from memory.ranking.segments import Scores
from memory.ranking.tags import is_pastime as is_pastime
from memory.ranking.tags import tag
from memory.ranking.terms import DESCRIBING, NAMING, Reading, keywords
from providers.text import HAN

_LIKELY_ENOUGH = 0.09
_MOST_BY_THEME = 1.6
_LONGEST_RECOLLECTION = 62 * DAY
_LONGEST_OCCASION = 2 * 366 * DAY


def by_keywords(index: Index, asked: Reading) -> Scores:
    """Shared keywords, each worth less the more of her memories hold it."""
    scores = index.zeros()
    counted: dict[str, list[Places]] = {}
    for term in sorted(asked.terms, key=len, reverse=True):
        places, theirs = index.holders(term)
        if not len(places):
            continue
        rarity = _rarity(len(places), index)
        # One character counts as a word only where both texts use it as one.
        weights = (np.maximum if len(term) > 1 else np.minimum)(theirs, asked.terms[term])
        # The pieces of a word that matched whole are the same evidence over again.
        apart = ~np.isin(places, np.concatenate(counted[term]), kind="table") if term in counted else True
        scores[places] += 1.8 * rarity * weights**2 * apart
        if HAN.match(term) and len(whole := places[weights >= np.float32(DESCRIBING)]):
            for piece in {term[start : start + size] for size in (1, 2, 3) for start in range(len(term))} - {term}:
                counted.setdefault(piece, []).append(whole)
    return scores + 1.5 * _named(index, asked)


def by_graph(index: Index, aliases: Sequence[str], asked: Reading) -> Scores:
    """She speaks of 小芳, and the memory of her daughter."""
    scores = index.zeros()
    for alias in aliases:
        if not (terms := keywords(alias)) or not terms <= asked.terms.keys():
            holding = index.having_all(terms) | index.having(tag("name", alias))
            scores = np.maximum(scores, holding * np.float32(1.7 * _rarity(int(holding.sum()), index, falling=0.4)))
    return scores


def by_topic(index: Index, asked: Reading) -> Scores:
    """Ties that share no word: an instrument and her erhu, an injection and her allergy."""
    scores = index.zeros()
    for name, topic in asked.lexicon.topics.items():
        if (cued := topic.cues.search(asked.folded)) or topic.things.search(asked.folded):
            for kind, tie in ("topic", 1.1 if cued else 0.3), ("near", 0.6):
                places = index.holders(tag(kind, name))[0]
                scores[places] = np.maximum(scores[places], tie)
    for name in fields.evoked_by(asked.folded):
        places = index.holders(tag("field", name))[0]
        scores[places] = np.maximum(scores[places], 1.25 * _rarity(len(places), index))
    return scores


def by_theme(index: Index, called_for: Mapping[str, float]) -> Scores:
    """How likely it is that the line calls for the very theme that a memory has."""
    shared = index.zeros()
    for name, odds in called_for.items():
        places, theirs = index.holders(tag("theme", name))
        shared[places] += odds * theirs * _rarity(len(places), index) ** 2
    likely: Scores = np.minimum(np.sqrt(shared / _LIKELY_ENOUGH), _MOST_BY_THEME)
    return likely * np.float32(1 - called_for.get(themes.NONE, 0))


def trust_in_meaning(index: Index, called_for: Mapping[str, float]) -> Scores:
    """The built-in embedder puts 接个水 beside 吹葫芦丝. Nearness counts for less where the themes differ."""
    places, themed = index.holders(tags.THEMED)
    trust = index.zeros() + 1
    trust[places] -= themed * (0.35 + 0.5 * called_for.get(themes.NONE, 0))
    trust[index.having(*(tag("theme", name) for name in called_for))] = 1
    return trust


def by_kind(index: Index, asked: Reading) -> Scores:
    """Whether each memory is the kind of thing that she is asking for."""
    kinds, fit = asks(asked), index.zeros()
    fit += 0.3 * index.having(*tags.wanted_answers(asked.folded))
    if not kinds and not asked.days:
        return fit
    same_day = index.having(*(tag("day", day) for day in asked.days))
    same_time = index.having(*(tag("time", time) for time in asked.times))
    has_day = index.having(*(tag("day", day) for day in asked.lexicon.days))
    is_plan = index.having(tag("category", "plan"))
    fit += same_day & (is_plan | ("tomorrow" not in asked.days))
    if "schedule" in kinds:
        other_day = has_day & ~same_day & bool(asked.days - {"tomorrow"})
        fit += np.where(is_plan, 1.6 + 0.5 * same_time, 1.3 * (index.having(tags.RECURRING) & ~other_day))
    if "pastime" in kinds:
        other_time = index.having(*(tag("time", time) for time in asked.lexicon.times)) & bool(asked.times)
        fit += index.having(tags.PASTIME) * np.where(same_time, 2.8, 1.1 * ~(other_time | has_day))
    if "likes" in kinds:
        fit += index.having(tags.LIKING) * (1.1 + same_time)
    return fit


def by_time(index: Index, query: Query, asked: Reading) -> Scores:
    """A time is enough when she asks what was said or done then, or when it is a year that she has told of."""
    scores, facts = index.zeros(), index.facts
    enquiring = bool(asked.lexicon.recollecting.search(asked.folded)) or "schedule" in asks(asked)
    for start, end in query.periods:
        happened = (facts["begins"] < end) & (start < facts["ends"])
        happened &= facts["ends"] - facts["begins"] <= max(4 * (end - start), 8 * DAY)
        long_ago = end < query.now - _LONGEST_OCCASION and end - start <= _LONGEST_OCCASION
        found = happened * (1.3 if enquiring or long_ago else 0.4)
        if end - start <= _LONGEST_RECOLLECTION and (end <= query.now or not asks(asked)):
            said = (start <= facts["said"]) & (facts["said"] < end)
            found = np.maximum(found, said * (1.1 if enquiring and end <= query.now else 0.2))
        scores = np.maximum(scores, found, dtype=np.float32)
    return scores


def by_meaning(index: Index, query: Query, asked: Reading) -> Scores:
    """Nearness, measured from how near her memories lie to one another, since each embedder has its own scale."""
    scores = index.zeros()
    for embedder, pieces in query.vectors.items():
        if (found := index.nearness(embedder, pieces)) is None:
            continue
        if found.usual is None:
            # The scale is unknown, so nearness may support other evidence but never stand alone.
            scores[found.places] = np.clip(found.cosines.max(0), 0, 1) * 0.6
            continue
        # A vague remark lies near everything; only standing out from the rest counts.
        sample = found.cosines[:, :: math.ceil(len(found.places) / 1000)]
        baseline = np.maximum(np.median(sample, axis=1, keepdims=True), found.usual)
        cosines = found.cosines - 0.7 * found.centrality
        lift = ((cosines - baseline) / np.maximum(1 - baseline, 0.05)).max(0)
        # Among many memories, some lie near by chance.
        chance = 0.05 * math.log(len(found.places))
        scores[found.places] = np.clip(lift / (0.36 + chance), 0, 2)
        if NAMING in asked.terms.values():
            # When she names a thing, less will do for the nearest one or two.
            nearest = best(lift, 2, 0)
            scores[found.places[nearest]] = np.minimum(lift[nearest] / (0.13 + chance), 2)
    return scores


def asks(query: Reading) -> frozenset[str]:
    return frozenset(name for name, pattern in query.lexicon.asks.items() if pattern.search(query.folded))


def _rarity(holders: int, index: Index, falling: float = 0.5) -> float:
    return 1 - falling * math.log(max(holders, 1)) / math.log(index.count + 20)


def _named(index: Index, asked: Reading) -> Flags:
    """She speaks of someone whom a memory names, and the keywords missed it."""
    text, named = asked.folded, np.zeros(len(index), bool)
    for name in {text[start : start + size] for size in (2, 3) for start in range(len(text) - 1)}:
        if HAN.match(name) and len(places := index.holders(tag("name", name))[0]):
            named[places] |= ~index.having(name)[places] if name in asked.terms else True
    return named
