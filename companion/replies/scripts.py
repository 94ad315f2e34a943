"""The replies that code gives whichever engine is in use, since a model might get them wrong or promise too much."""

from companion.replies.call import Call
from companion.replies.commands import Command, find_commands
from companion.replies.dangers import find_danger
from companion.replies.intents import Intent, intent_of
from companion.replies.lexicon import Line
from companion.replies.refusals import find_refusal

_SCRIPTED = frozenset({Intent.IDENTITY, Intent.CONTACT, Intent.REMINDER, Intent.MEDICAL_ADVICE, Intent.MONEY_ADVICE})


def scripted_reply(call: Call) -> str:
    """Empty when the line is an ordinary one. It answers for every turn since the companion last spoke."""
    lines = [call.line, *reversed(call.unanswered)]
    if danger := next(filter(None, map(find_danger, lines)), None):
        return call.always(danger)
    refusal = next((find_refusal(line) for line in lines if intent_of(line) is Intent.REFUSAL), None)
    return " ".join(filter(None, (call.always(refusal.wish) if refusal else "", _answer(call, call.line))))


def _answer(call: Call, line: Line) -> str:
    if call.intent is Intent.FAREWELL:
        is_night = not 4 <= call.moment.now.hour < 19
        return call.always("good_night" if is_night and line.has("farewell.bedtime") else "farewell")
    if call.intent is Intent.COMMAND:
        return _obey(call, find_commands(line))
    return call.always(call.intent) if call.intent in _SCRIPTED else ""


def _obey(call: Call, commands: list[Command]) -> str:
    if Command.AGAIN in commands:
        return call.moment.last_reply or call.always("nothing_to_repeat")
    return call.always("at_limit" if call.moment.at_limit else commands[0])
