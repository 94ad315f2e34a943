"""Cuts a line into clauses, by its punctuation or without any, and tidies each by deletion alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from memory.understanding.breaks import break_chances, tokens
from memory.understanding.lexicon import Lexicon, size
from providers.text import Word, fold, words

HIDDEN = "█"
"""Stands, character for character, for words that may not be read."""
LONGEST_PIECE = 240
"""Characters. What runs on further with no break between words is not speech."""
SURE_BREAK = 0.9
_BREAK = re.compile(
    r"(?:[，。！？!?；;…\n\r]|—+|--+|(?<!\d),|,(?!\d)"
    r"|(?<!\bmr)(?<!\bmrs)(?<!\bms)(?<!\bdr)(?<!\bst)(?<!\b[ap]\.m)\.(?![0-9])(?!m\b)"
    r"|(?<=[\u3400-\u9fff])\s+(?=[\u3400-\u9fff]))[\s，。！？!?；;….,”」』]*"
)
_SENTENCE_END = re.compile(r"[。！？!?\n]|(?<!\.)\.(?!\.)")


@dataclass(frozen=True)
class Piece:
    start: int
    end: int
    ends_sentence: bool = False
    asked: bool = False
    run_on: bool = False
    """Only the model says that a clause begins here."""
    pause: bool = True
    """The break before it is sure enough to be written as a comma."""


def split(text: str, lexicon: Lexicon) -> Iterator[Piece]:
    folded, start = fold(text), 0
    marks = [found.span() for found in _BREAK.finditer(folded)]
    punctuated = any(after < len(text) for _, after in marks)
    for end, after in [*marks, (len(text), len(text))]:
        mark = text[end:after]
        cuts = dict(_breaks(folded, start, end, lexicon, punctuated))
        cuts |= dict.fromkeys([start, *_hidden_edges(folded, start, end), end], 1.0)
        for left, right in pairwise(sorted(cuts)):
            last = right == end
            yield Piece(
                left,
                left + len(text[left:right].rstrip()),
                ends_sentence=last and bool(_SENTENCE_END.search(mark)),
                asked=last and ("?" in mark or "？" in mark),
                run_on=left != start,
                pause=cuts[left] >= SURE_BREAK,
            )
        start = after


def _hidden_edges(folded: str, start: int, end: int) -> Iterator[int]:
    for found in re.compile(f"{HIDDEN}+").finditer(folded, start, end):
        yield from found.span()


def _breaks(folded: str, start: int, end: int, lexicon: Lexicon, punctuated: bool) -> Iterator[tuple[int, float]]:
    """Where clauses begin within a stretch that has no punctuation, and how surely."""
    text = folded[start:end]
    length = size(text)
    # A short stretch is most likely one clause already, above all where she or the recogniser punctuates.
    if length < (16 if punctuated else 9):
        return
    needed = 0.8 if length < (26 if punctuated else 16) else 0.5
    parts = tokens(text, lexicon)
    chances = break_chances(parts)
    last = 0
    for index, chance in enumerate(chances):
        before, word = parts[index], parts[index + 1]
        likeliest = chance >= max(chances[max(index - 1, 0) : index + 2])
        room = size(text[last : word.start]) >= 3 and size(text[word.start : word.start + 20]) >= 3
        # The longer she has run on, the less evidence a break needs.
        overdue = max(size(text[last : word.start]) - 12, 0) / 40
        fresh = length >= 16 or lexicon["me"].match(word.text)
        unfinished = lexicon.has("unfinished", before.text) or before.text.endswith("我")
        unfinished |= before.text.endswith("的") and (word.text[0] in "那这" or _is_described(text, word, last))
        unfinished |= bool(lexicon["relation"].fullmatch(before.text) and lexicon["named"].match(text, word.start))
        unfinished |= before.text.endswith("给")
        stranded = unfinished or lexicon["object_first"].match(text, word.start)
        if (described := lexicon["unnamed"].match(text[last:].lstrip())) and word.start < last + described.end():
            continue
        if room and not stranded and any(lexicon[name].match(text, word.start) for name in ("fresh_start", "linking")):
            last = word.start
            yield start + last, 1.0
        elif chance >= needed - overdue and likeliest and room and fresh and not stranded:
            last = word.start
            yield start + last, chance


def _is_described(text: str, word: Word, clause_start: int) -> bool:
    """A noun after 的 belongs with it, unless 的 closes a 是, as in 我是织布的."""
    return word.tag.startswith("n") and "是" not in text[clause_start : word.start]


def tidy(text: str, lexicon: Lexicon) -> str:
    """Her words without fillers and stutters; empty when there was nothing else."""
    text = text.strip(' \t"“”「」『』、:：~～')
    filler = lexicon["filler"].match(fold(text))
    if filler and filler.end() == len(text):
        return ""
    for name in ("leading", "hesitation", "trailing"):
        for start, end in reversed(list(_whole_words(name, text, lexicon))):
            text = text[:start] + text[end:]
    edges = _edges(text, lexicon)
    for found in reversed(list(lexicon["stutter"].finditer(fold(text)))):
        # 现在在 and 有有线电视 are no stutters.
        if edges.issuperset(found.span()) or (found.start() in edges and lexicon.has("me", found[1])):
            text = text[: found.end(1)] + text[found.end() :]
    return text.strip() if size(text) else ""


def _whole_words(name: str, text: str, lexicon: Lexicon) -> Iterator[tuple[int, int]]:
    """The pattern's matches, each shrunk to whole words: 呢 is a particle in 腰疼呢, but not in 毛呢."""
    edges = _edges(text, lexicon)
    for found in lexicon[name].finditer(fold(text)):
        inside = [at for at in range(found.start(), found.end() + 1) if at in edges]
        if len(inside) > 1 and (name == "trailing" or (inside[0], inside[-1]) == found.span()):
            yield inside[0], inside[-1]


def _edges(text: str, lexicon: Lexicon) -> set[int]:
    """Where text may be cut. The English patterns mind their own word boundaries."""
    if lexicon.language == "en":
        return set(range(len(text) + 1))
    return {0, *(word.end for word in words(text))}
