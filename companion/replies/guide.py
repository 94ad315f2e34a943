"""What the talk needs next, whichever engine words it."""

from enum import StrEnum

from companion.replies import bank
from companion.replies.call import Call
from companion.replies.hearing import moods
from companion.replies.hearing.dangers import find_danger
from companion.replies.hearing.intents import Intent
from companion.replies.hearing.refusals import is_hesitant
from companion.replies.lexicon import parse
from providers.ports import Language

STORY_REACH = 8
"""Turns for which a story stays the subject after she last placed it in the past."""
_LINGERING = frozenset({"grief", "hardship", "missing", "lonely", "low"})
_TURNS_A_MOOD_LINGERS = 2
_PAUSES_THAT_OPEN = (1, 4)


class Move(StrEnum):
    STAY = "stay"
    """Something painful is in the air: keep her company, and ask nothing."""
    LISTEN = "listen"
    """She has been asked enough for now."""
    DEEPEN = "deepen"
    CONCRETE = "concrete"
    """Her answer was vague: offer something small to hold on to."""
    REASSURE = "reassure"
    OPEN = "open"
    """She has no topic: offer one."""


def move(call: Call) -> Move:
    line = call.line
    if call.intent is Intent.OPEN_FLOOR or bank.chosen_area(call):
        return Move.OPEN
    if is_tender(call):
        return Move.STAY
    if has_finished(call):
        return Move.OPEN
    if call.asked() and line.has("guide.vague"):
        return Move.REASSURE if call.asked(2) and not bank.under_way(call, 1) else Move.CONCRETE
    if line.has("listening.nothing"):
        is_left_alone = call.asked() or call.just_said("declining") or call.just_said("let_be")
        return Move.OPEN if pauses(call) in _PAUSES_THAT_OPEN and not is_left_alone else Move.REASSURE
    return Move.LISTEN if call.asked() and call.asked(2) else Move.DEEPEN


def pauses(call: Call) -> int:
    """How many turns running, before this one, she said next to nothing."""
    quiet = [line.has("listening.nothing") or line.has("guide.vague") for line in reversed(call.earlier)]
    return [*quiet, False].index(False)


def is_tender(call: Call) -> bool:
    """Sorrow, danger, reluctance, or a declined topic that she has come back to by herself."""
    line, recent = call.line, call.earlier[-_TURNS_A_MOOD_LINGERS:]
    if moods.stated_mood(line) in _LINGERING or is_hesitant(line) or call.is_off_limits(call.moment.text):
        return True
    return any(map(find_danger, recent)) or (is_after_sorrow(call) and not line.has("guide.new_subject"))


def is_after_sorrow(call: Call) -> bool:
    """Hard times long past are told in passing, and linger for one turn only."""
    recent = [moods.stated_mood(line) for line in call.earlier[-_TURNS_A_MOOD_LINGERS:]]
    lingering = {*recent[-1:], *(mood for mood in recent if mood != "hardship")}
    return bool(lingering & _LINGERING) and not call.has_turned


def has_finished(call: Call) -> bool:
    return bool(call.earlier) and call.line.has("guide.finished")


def is_in_story(call: Call) -> bool:
    """Whether she is speaking of long ago."""
    for back, line in enumerate((call.line, *reversed(call.earlier[-STORY_REACH:]))):
        if line.has("text.past"):
            return True
        if line.has("guide.present") and not line.has("guide.to_this_day"):
            return False
        if opening := bank.under_way(call, back + 1):
            return opening.is_of_the_past
        if line.has("guide.past_tense") and not any(other.has("text.now") for other in call.earlier[-2:]):
            return True
    return False


def reads_as_question(text: str, language: Language) -> bool:
    return parse(text, language).has("guide.asking")
