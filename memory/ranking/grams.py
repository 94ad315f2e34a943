"""Every word of a text, for searching what was said. Nothing is dropped, so any phrase of hers can be found."""

import re
from collections import Counter
from collections.abc import Iterator

from memory.ranking.lexicon import lexicon_for, lexicon_of
from memory.ranking.terms import GRAMMAR_TAGS, SYNONYM_MARK
from providers.text import HAN, english_stem, fold, is_chinese, words

FAINT = 0.12
"""The weight, in a query, of a word that any sentence might hold."""
_CHARACTER = 0.5
_AMONG_CHINESE = 2.5
"""A Chinese word is several terms, so a number or a Latin word beside it must count for as much."""
_SATURATION = 2.0
_HAN_RUN = re.compile(f"{HAN.pattern}+")
_WORD = re.compile(rf"\d+|(?:(?!{HAN.pattern})[^\W\d_])+")
_QUANTITY = re.compile(rf"(?<!\d)\d+{HAN.pattern}")
_FULL_WIDTH = {wide: wide - 0xFEE0 for wide in (*range(0xFF10, 0xFF1A), *range(0xFF41, 0xFF5B))}


def plain(text: str) -> str:
    return fold(text).translate(_FULL_WIDTH)


def counted(text: str) -> Counter[str]:
    return Counter(term for term, _start, _end in located(plain(text)))


def located(folded: str) -> Iterator[tuple[str, int, int]]:
    """Chinese characters and their pairs, other words' stems, numbers with their units, and synonyms' shared names."""
    for run in _HAN_RUN.finditer(folded):
        for start in range(*run.span()):
            yield from ((folded[start:end], start, end) for end in (start + 1, start + 2) if end <= run.end())
    irregular = lexicon_of("en").irregular
    for word in _WORD.finditer(folded):
        yield english_stem(irregular.get(word[0], word[0])), *word.span()
    yield from ((number[0], *number.span()) for number in _QUANTITY.finditer(folded))
    lexicon = lexicon_for(folded)
    for word in lexicon.synonym.finditer(folded):
        yield SYNONYM_MARK + lexicon.same[word[0]], *word.span()


def weighted(query: str) -> dict[str, float]:
    """A word that the query repeats counts for more, up to a point. Grammar counts only where there is nothing else."""
    folded = plain(query)
    is_faint = _faint_places(folded)
    counts: dict[str, float] = {}
    faint = set()
    for term, start, end in located(folded):
        if any(is_faint[start:end]) and term[0] != SYNONYM_MARK:
            faint.add(term)
        else:
            counts[term] = counts.get(term, 0) + 1
    weights = dict.fromkeys(faint, FAINT if counts else 1.0)
    for term, count in counts.items():
        weights[term] = count * (_SATURATION + 1) / (count + _SATURATION)
    latin = _AMONG_CHINESE if is_chinese(folded) else 1
    return {
        term: weight * (_CHARACTER if HAN.fullmatch(term) else latin if _WORD.fullmatch(term) else 1)
        for term, weight in weights.items()
    }


def of_phrase(phrase: str) -> set[str]:
    """The terms that a text must all hold to be naming the same person or thing."""
    folded = plain(phrase)
    if shared := lexicon_for(folded).same.get(folded):
        return {SYNONYM_MARK + shared}
    terms = {term for term, _start, _end in located(folded) if term[0] != SYNONYM_MARK}
    return {term for term in terms if not HAN.fullmatch(term)} or terms


def _faint_places(folded: str) -> list[bool]:
    faint = [False] * len(folded)
    ranges = [word.span() for word in _WORD.finditer(folded) if word[0] in lexicon_of("en").grammar]
    if HAN.search(folded):
        stop = lexicon_of("zh").stop
        ranges += [
            (word.start, word.end)
            for word in words(folded)
            if HAN.match(word.text) and (word.text in stop or (word.tag in GRAMMAR_TAGS and word.tag not in "mqx"))
        ]
    for start, end in ranges:
        faint[start:end] = [True] * (end - start)
    return faint
