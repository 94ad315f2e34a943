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
    meant = lexicon["unended"].sub(" ", folded)
    return CHANGED if any(lexicon.has(cue, meant) for cue in cues) else ""


def contrast_in(text: str) -> Contrast:
    """不是苏州，是常州, in her own characters."""
    folded = fold(text)
    for pattern in lexicon_for(folded).contrasts:
        if found := pattern.search(folded):
            named = (name for name in Contrast._fields if name in pattern.groupindex)
            return Contrast(*(trimmed(text, *found.span(name)) for name in named))
    return Contrast()


def trimmed(text: str, start: int, end: int) -> str:
    """That stretch, less the small words at its ends."""
    found = lexicon_for(text)["trim"].search(fold(text)[start:end])
    if not found:
        return text[start:end].strip()
    return trimmed(text, start, start + found.start()) if found.start() else trimmed(text, start + found.end(), end)
