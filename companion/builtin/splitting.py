"""Cuts a line into clauses, by its punctuation or without any, and tidies each by deletion alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from companion.builtin.classifiers import classifiers
from companion.builtin.features import tokens
from companion.builtin.lexicon import Lexicon, size
from companion.extraction.proposals import HIDDEN
from providers.text import fold

LONGEST_PIECE = 160
"""Characters. Speech that runs on further is cut even where the model sees no break."""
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


def split(text: str, lexicon: Lexicon) -> Iterator[Piece]:
    folded, start = fold(text), 0
    for end, after in [*(found.span() for found in _BREAK.finditer(folded)), (len(text), len(text))]:
        mark = text[end:after]
        cuts = sorted({start, *_hidden_edges(folded, start, end), *_breaks(folded, start, end, lexicon), end})
        for left, right in zip(cuts, cuts[1:], strict=False):
            last = right == end
            yield Piece(
                left,
                right - (len(text[left:right]) - len(text[left:right].rstrip())),
                ends_sentence=last and bool(_SENTENCE_END.search(mark)),
                asked=last and ("?" in mark or "？" in mark),
                run_on=left != start,
            )
        start = after


def _hidden_edges(folded: str, start: int, end: int) -> Iterator[int]:
    for found in re.compile(f"{HIDDEN}+").finditer(folded, start, end):
        yield from found.span()


def _breaks(folded: str, start: int, end: int, lexicon: Lexicon) -> Iterator[int]:
    text = folded[start:end]
    length = size(text)
    # A short stretch between punctuation marks is most likely one clause already.
    needed = 2 if length < 9 else 0.85 if length < 14 else 0.6 if length < 22 else 0.4
    parts = tokens(text, lexicon)
    chances = classifiers().breaks(parts) if needed < 1 else []
    last = 0
    for index, chance in enumerate(chances):
        before, word = parts[index], parts[index + 1]
        likeliest = chance >= max(chances[max(index - 1, 0) : index + 2])
        room = size(text[last : word.start]) >= 3 and size(text[word.start : word.start + 20]) >= 3
        overlong = word.start - last > LONGEST_PIECE // 2
        if ((chance >= needed and likeliest and room) or overlong) and not lexicon["negation"].fullmatch(before.text):
            last = word.start
            yield start + last


def tidy(text: str, lexicon: Lexicon) -> str:
    """Her words without fillers and stutters; empty when there was nothing else."""
    text = text.strip(' \t"“”「」『』、:：~～')
    filler = lexicon["filler"].match(fold(text))
    if filler and filler.end() == len(text):
        return ""
    for name in ("leading", "hesitation", "trailing"):
        for found in reversed(list(lexicon[name].finditer(fold(text)))):
            text = text[: found.start()] + text[found.end() :]
    for found in reversed(list(lexicon["stutter"].finditer(fold(text)))):
        text = text[: found.end(1)] + text[found.end() :]
    return text.strip() if size(text) else ""
