"""The words that carry a clause, and how far two sets of them are about one thing."""

import re
from collections.abc import Iterator, Mapping

from memory.reconciling.lexicon import Lexicon, stem
from providers.text import HAN, words

Terms = Mapping[str, float]
"""Each with its weight."""

SETTING = 0.4
_GRAMMAR = frozenset({"r", "p", "c", "y", "e", "o", "x", "u", "uj", "ul", "uz", "ug", "ud", "uv"})


def read(text: str, lexicon: Lexicon) -> tuple[Terms, frozenset[str]]:
    """Its terms, and apart from them its light verbs."""
    found = [*_chinese(text, lexicon)] if lexicon.chinese else []
    found += [stem(word) for word in re.findall(r"(?<![a-z'])[a-z]{2,}", text) if word not in lexicon.stop]
    terms = {word: SETTING if word in lexicon.settings else 1.0 for word in found if word not in lexicon.verbs}
    return terms, lexicon.verbs.intersection(found)


def _chinese(text: str, lexicon: Lexicon) -> Iterator[str]:
    for word in words(text):
        core = word.text
        if core in lexicon.stop or not HAN.match(core) or (word.tag in _GRAMMAR and core not in lexicon.verbs):
            continue
        if all(char in lexicon.stop or char in lexicon.verbs for char in core) and word.tag not in ("n", "ns"):
            yield from lexicon.verbs.intersection(core)
            continue
        # The segmenter keeps 爱喝茶 whole in one sentence, and cuts it in the next.
        core = re.sub("^[爱去很]+(?=..)|(?<=.)[了的儿]$", "", core) if core not in ("女儿", "爱人") else core
        core = re.sub("(?<=..)[课班]$", "", core)
        core = core[1:] if word.tag == "v" and core[:1] == core[1:2] else core  # 泡泡脚
        if len(core) > 1 and core[0] in lexicon.verbs and (word.tag[0] in "vil" or core[0] in "吃喝抽养钓跳唱听"):
            yield core[0]
            core = core[1:]
        yield core


def among(term: str, terms: Terms) -> bool:
    """茶 is among the terms of 浓茶, but 浓茶 is not among those of 茶, nor 酒 among those of 酒店."""
    if term in terms or term.isascii():
        return term in terms
    if len(term) == 1:
        return any(other.endswith(term) for other in terms)
    return term in "".join(terms)


def share(terms: Terms, others: Terms) -> float:
    """How much of `terms` is found in `others`."""
    total = sum(terms.values())
    return sum(weight for term, weight in terms.items() if among(term, others)) / total if total else 0.0


def common(first: Terms, second: Terms) -> float:
    """The weight of what both name."""
    return max(share(first, second) * sum(first.values()), share(second, first) * sum(second.values()))


def covers(terms: Terms, others: Terms) -> bool:
    """Strictly: each of `others` is one of `terms`, however the segmenter cut them."""
    rest = "".join(term for term in others if term not in terms)
    spare = "".join(term for term in terms if term not in others)
    return not rest or (not rest.isascii() and len(rest) > 1 and rest in spare)
