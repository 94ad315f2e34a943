"""What a line of hers calls for. Quick and free of models, so it works with every provider down."""

from enum import StrEnum

from companion.replies.hearing.commands import find_commands
from companion.replies.hearing.dangers import find_danger
from companion.replies.hearing.farewells import is_farewell
from companion.replies.hearing.identity import asks_identity
from companion.replies.hearing.refusals import find_refusal
from companion.replies.lexicon import Line, parse
from providers.ports import Language


class Intent(StrEnum):
    NONE = "none"
    EMERGENCY = "emergency"
    REFUSAL = "refusal"
    """She declines a topic, or asks that it be forgotten or kept secret. The reply promises not to raise it."""
    FAREWELL = "farewell"
    IDENTITY = "identity"
    CONTACT = "contact"
    REMINDER = "reminder"
    MEDICAL_ADVICE = "medical_advice"
    MONEY_ADVICE = "money_advice"
    COMMAND = "command"
    """Louder, quieter, slower, faster, or again."""
    CLOCK = "clock"
    REMEMBER = "remember"
    EXPERIENCE = "experience"
    """She asks about the companion's own life."""
    LOOK_UP = "look_up"
    PERFORM = "perform"
    CORRECTION = "correction"
    POSTPONE = "postpone"
    TIRED = "tired"
    THANKS = "thanks"
    OPEN_FLOOR = "open_floor"
    """She wants to talk and leaves the topic to the companion."""
    GREETING = "greeting"


_REQUESTS = frozenset(
    {Intent.CONTACT, Intent.REMINDER, Intent.EXPERIENCE, Intent.LOOK_UP, Intent.PERFORM}
    | {Intent.CLOCK, Intent.MEDICAL_ADVICE, Intent.MONEY_ADVICE, Intent.REMEMBER}
)


def detect(text: str, language: Language) -> Intent:
    return intent_of(parse(text, language))


def intent_of(line: Line) -> Intent:
    if find_danger(line):
        return Intent.EMERGENCY
    if find_commands(line):
        return Intent.COMMAND
    refusal = find_refusal(line)
    if (refusal is None or refusal.faint) and is_farewell(line):
        return Intent.FAREWELL
    if line.has("listening.prompting") and not (refusal and refusal.match):
        return Intent.REMEMBER
    if refusal:
        return Intent.REFUSAL
    if asks_identity(line):
        return Intent.IDENTITY
    for name, pattern in line.lexicon.tables["intents"].items():
        match = pattern.search(line.folded)
        if match and not (name in _REQUESTS and _is_reported(line, match.start())):
            return Intent(name)
    return Intent.NONE


def _is_reported(line: Line, position: int) -> bool:
    """Whether the request at `position` was made by or to someone in her story."""
    return line.lexicon.finds("text.reporting", line.folded[:position])
