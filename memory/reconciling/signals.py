"""How she says that something has changed, or was wrong."""

from typing import NamedTuple

from memory.reconciling.lexicon import lexicon_for
from providers.text import fold

CHANGED, CORRECTED, CANCELLED = "changed", "corrected", "cancelled"


class Contrast(NamedTuple):
    wrong: str = ""
    right: str = ""


def change_in(text: str) -> str:
    folded = fold(text)
    lexicon = lexicon_for(folded)
    if lexicon.has("corrected", folded):
        return CORRECTED
    cues = ("ended", "changed", "died", "cancelled", "recovered")
    return CHANGED if any(lexicon.has(cue, folded) for cue in cues) else ""


def contrast_in(text: str) -> Contrast:
    """不是苏州，是常州, in her own characters."""
    folded = fold(text)
    lexicon = lexicon_for(folded)

    def trimmed(start: int, end: int) -> str:
        for found in lexicon["trim"].finditer(folded[start:end]):
            if found.start():
                return trimmed(start, start + found.start())
            return trimmed(start + found.end(), end)
        return text[start:end].strip()

    for pattern in lexicon.contrasts:
        if found := pattern.search(folded):
            return Contrast(*(trimmed(*found.span(name)) for name in Contrast._fields if name in pattern.groupindex))
    return Contrast()
