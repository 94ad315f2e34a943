"""Script conversion and segmentation, shared by everything that matches her words."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

import opencc

from providers.ports import Language
from providers.recent import recent

HAN = re.compile(r"[\u3400-\u9fff\U00020000-\U0003134f]")
LONGEST_REMEMBERED = 300


class Word(NamedTuple):
    text: str
    """Folded."""
    tag: str
    """Jieba's part of speech: n, nr, ns, v, t and so on; eng for Latin letters, x for punctuation."""
    start: int
    end: int


@cache
def _converter(config: str) -> opencc.OpenCC:
    return opencc.OpenCC(config)


def fold(text: str) -> str:
    """Simplified and lower case, for matching only. The length never changes, so offsets carry over."""
    return _remembered_fold(text) if len(text) <= LONGEST_REMEMBERED else _fold(text)


def _fold(text: str) -> str:
    simplified = _converter("tw2s").convert(text) if HAN.search(text) and "\0" not in text else text
    if len(simplified) != len(text):
        simplified = text
    return "".join(lower if len(lower := char.lower()) == 1 else char for char in simplified).replace("’", "'")


_remembered_fold = recent(8192)(_fold)


def in_script(text: str, language: Language) -> str:
    """A machine's output in her script. Never for what a person typed."""
    if language == "en":
        return text
    simplified: str = _converter("t2s").convert(text)
    return simplified if language == "zh-Hans" else str(_converter("s2tw").convert(simplified))


def is_chinese(text: str) -> bool:
    """Whether Chinese carries the text; a Latin word counts as two characters."""
    return len(HAN.findall(text)) > 2 * len(re.findall(r"[A-Za-z]{2,}", text)) - 2 and bool(HAN.search(text))


@recent(512)
def words(text: str) -> tuple[Word, ...]:
    import rjieba  # Its dictionary takes half a second to load, and most commands never need it.

    found, start = [], 0
    for word, tag in rjieba.tag(fold(text)):
        found.append(Word(word, tag, start, start + len(word)))
        start += len(word)
    return tuple(found)


def is_one_word(text: str) -> bool:
    """By the segmenter's dictionary alone, without its guesses at names."""
    import rjieba

    return len(rjieba.cut(text, False)) == 1


@lru_cache(maxsize=16_384)
def english_stem(word: str) -> str:
    import snowballstemmer  # It loads every language that it knows.

    # A stemmer keeps state while it works, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
