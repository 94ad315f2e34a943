"""What she discloses about abuse is sealed, with what leads up to it and what follows from it."""

from companion.safety.detection import answers
from core.access import Scope
from core.models import Mark, Speaker, Turn
from core.sources import overlays, retraction
from core.sources.retraction import Passage

_REACH = 4
"""Turns back, hers and the companion's."""


def seal(scope: Scope, turn: Turn) -> None:
    before = _before(turn, _REACH)
    touches_on_it = (t.speaker == Speaker.ELDER and answers.mentions(overlays.blanked(t), "abuse") for t in before)
    first = next((place for place, touches in enumerate(touches_on_it) if touches), len(before))
    # Subtitles come in any order, so the answer to it may be here already.
    answer = turn.conversation.turns.filter(sequence=turn.sequence + 1, speaker=Speaker.COMPANION)
    _seal(scope, [*before[first:], turn, *answer])


def seal_sequel(scope: Scope, turn: Turn) -> bool:
    """After a disclosure: any reply to sealed words, and her own words while she stays on the matter."""
    follows = any(mark.kind == Mark.Kind.SEALED for previous in _before(turn, 1) for mark in previous.marks.all())
    goes_on = turn.speaker != Speaker.ELDER or answers.says(overlays.blanked(turn), "continuing")
    if follows and goes_on:
        _seal(scope, [turn])
    return follows and goes_on


def _before(turn: Turn, count: int) -> list[Turn]:
    earlier = turn.conversation.turns.filter(sequence__lt=turn.sequence).prefetch_related("marks")
    return list(earlier.order_by("-sequence")[:count])[::-1]


def _seal(scope: Scope, turns: list[Turn]) -> None:
    retraction.seal(scope, [Passage(turn, 0, len(turn.text)) for turn in turns])
