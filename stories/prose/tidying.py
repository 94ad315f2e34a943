"""From speech to prose. It only ever removes words, and only those that the lexicon lists."""

import re

from providers.text import fold
from stories.lexicon import lexicon_for

SHORTEST = 3
_PASSES = 3


def tidy(sentence: str, *, punctuate: bool = True) -> str:
    """Empty if it was nothing but fillers and asides."""
    lexicon, text = lexicon_for(sentence), stripped(sentence)
    for opener, closer in ("“”", "「」"):
        if text.count(opener) != text.count(closer):
            text = text.replace(opener, "").replace(closer, "")
    if sum(map(str.isalnum, text)) < SHORTEST:
        return ""
    if not punctuate:
        return text[:1].upper() + text[1:].rstrip(" ，,")
    return finished(text.replace(",", "，") if lexicon.is_chinese and not re.search(r"\d,\d", text) else text)


def stripped(sentence: str) -> str:
    """Without its fillers, asides and stutters, however little is left."""
    lexicon, text = lexicon_for(sentence), sentence
    for _ in range(_PASSES):
        before = text
        for name in ("aside", "filler"):
            text = _without(text, [found.span() for found in lexicon[name].finditer(fold(text))])
        text = _without(text, [_repeats(found) for found in lexicon["stutter"].finditer(fold(text))])
        if text == before:
            break
    return text


def finished(text: str) -> str:
    """With its capital and its full stop."""
    text = text.strip(" ，,")
    stop = "" if re.search(r"[。！？.!?…][”’\"」]?$", text) else lexicon_for(text).stop
    return text[:1].upper() + text[1:] + stop


def _without(text: str, ranges: list[tuple[int, int]]) -> str:
    for start, end in reversed(ranges):
        text = text[:start] + text[end:]
    if ranges:
        text = re.sub(r"[，,]\s*(?=[，,。.！？!?])", "", re.sub(" {2,}", " ", text)).lstrip(" ，,。.")
    return text


def _repeats(stutter: re.Match[str]) -> tuple[int, int]:
    """All but the first saying of it."""
    return stutter.end(stutter.lastindex or 0), stutter.end()
