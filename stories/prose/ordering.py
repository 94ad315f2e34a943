"""Putting what she adds where it happened, since people tell the end first as often as not."""

from collections.abc import Sequence
from itertools import groupby

from core.models import Elder
from stories.lexicon import has
from stories.life import dating
from stories.prose.revisions import Cited
from stories.threads import matching

ROUGH_YEARS = 8
"""Two times of life, or one and an age, must lie this far apart to say which came first."""


def weave(story: Sequence[Cited], new: Sequence[Cited], elder: Elder) -> list[Cited]:
    """What is there keeps its order, which a person may have chosen. What she said in one breath stays together."""
    passages = _passages(story)
    after: int | None = None
    for passage in _passages(new):
        at = _place(passage, passages, after, elder)
        passages.insert(at, passage)
        after = at + 1
    return [sentence for passage in passages for sentence in passage]


def _passages(sentences: Sequence[Cited]) -> list[list[Cited]]:
    return [list(group) for _turn, group in groupby(sentences, lambda sentence: sentence.first_turn.pk)]


def _place(passage: list[Cited], story: list[list[Cited]], after: int | None, elder: Elder) -> int:
    """`after` is the place that follows what she said just before."""
    if (dated := _by_date(passage, story, elder)) is not None:
        return dated
    opening = passage[0].text
    is_sequel = has("afterwards", opening) and not has("between", opening)
    # The closing passages: an ending, and whatever follows it.
    close = next((at for at, told in enumerate(story) if _is_ending(told)), len(story))
    if has("beginning", opening) and not is_sequel and (close < len(story) or has("origin", opening)):
        if has("origin", opening):
            return next((at for at, told in enumerate(story) if not has("origin", told[0].text)), len(story))
        return close
    if _is_ending(passage):
        return len(story)
    if has("between", opening):
        return close
    if after is not None:
        return after
    if (
        0 < close < len(story)
        and not is_sequel
        and _likeness(passage, story[:close]) >= _likeness(passage, story[close:])
    ):
        return close
    return len(story)


def _by_date(passage: list[Cited], story: list[list[Cited]], elder: Elder) -> int | None:
    """Before the first passage that is plainly later, or at the end if all that are dated are earlier."""
    if (ours := _when(passage, elder)) is None:
        return None
    gaps = {}
    for at, told in enumerate(story):
        theirs = _when(told, elder)
        gap = theirs.years_after(ours) if theirs else None
        if theirs and gap and (abs(gap) >= ROUGH_YEARS or (ours.exact and theirs.exact)):
            gaps[at] = gap
    later = next((at for at, gap in gaps.items() if gap > 0), None)
    if later is not None or not gaps:
        return later
    return next((at for at in range(max(gaps) + 1, len(story)) if _is_ending(story[at])), len(story))


def _when(passage: list[Cited], elder: Elder) -> dating.When | None:
    return dating.first_when([sentence.text for sentence in passage], passage[0].first_turn.said_at, elder)


def _is_ending(passage: list[Cited]) -> bool:
    return has("ending", passage[0].text) and not has("origin", passage[0].text)


def _likeness(passage: list[Cited], others: list[list[Cited]]) -> float:
    return matching.likeness(passage[0].text, " ".join(sentence.text for other in others for sentence in other))
