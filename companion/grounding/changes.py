"""Whether her words say that an earlier fact has changed, was wrong or is off. It reads both engines' memories."""

import re
from typing import NamedTuple

from companion.extraction.proposals import Change
from companion.grounding.lexicon import pattern
from companion.grounding.tokens import plain
from memory.understanding.lexicon import size

CORRECTION_REACH = 40
"""Characters on each side of a statement within which 说错了 bears on it."""
BARE_CONFESSION = 3
_STOP = re.compile(r"[。！？!?.]")


class Revision(NamedTuple):
    change: Change = ""
    replaces: str = ""


def revision_in(statement: str, before: str = "", after: str = "") -> Revision:
    """`before` and `after` are the rest of her turn."""
    folded = plain(statement)
    near = _lead_up(before[-CORRECTION_REACH:]) + statement + _STOP.split(after[:CORRECTION_REACH])[0]
    denied = _named("denied_value", statement) or _named("denied_value", near)
    replaces = denied or _named("former_value", statement)
    if pattern("owning_up").search(plain(near)):
        return Revision("corrected", denied or _named("misspoken_value", near))
    if not pattern("long_ago").search(folded) or pattern("these_days").search(folded):
        if pattern("calling_off").search(folded):
            return Revision("cancelled", replaces)
        if pattern("changing").search(pattern("unchanging").sub("#", folded)):
            return Revision("changed", replaces)
    own = _named("denied_value", statement)
    if own and pattern("these_days").search(folded):
        return Revision("changed", own)
    return Revision("corrected", own) if own else Revision()


def settle(proposed: Revision, statement: str, before: str, after: str) -> Revision:
    """What an extractor says of a change stands only as far as her words allow, since it may retire a true memory."""
    found, turn = revision_in(statement, before, after), before + statement + after
    change = proposed.change if proposed.change and (found.change or pattern("may_change").search(plain(turn))) else ""
    at = plain(turn).find(plain(proposed.replaces)) if proposed.replaces and change else -1
    return Revision(change or found.change, turn[at : at + len(proposed.replaces)] if at >= 0 else found.replaces)


def _lead_up(before: str) -> str:
    """The start of her sentence, and the one before it if that only owned up to a mistake and mended nothing."""
    *earlier, opening = _STOP.split(before)
    if not earlier:
        return opening
    last = plain(earlier[-1])
    owned = pattern("owning_up").search(last)
    is_bare = owned and size(last[owned.end() :]) <= BARE_CONFESSION
    return before[-len(opening) - len(earlier[-1]) - 1 :] if is_bare else opening


def _named(name: str, text: str) -> str:
    """Her own characters for whichever group of the pattern matched."""
    found = pattern(name).search(plain(text))
    return text[slice(*found.span(found.lastindex))].strip() if found and found.lastindex else ""
