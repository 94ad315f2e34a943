"""The replies that code gives whichever engine is in use, since a model might get them wrong or promise too much."""

from companion.replies.call import Call
from companion.replies.dangers import find_danger
from companion.replies.intents import Intent
from companion.replies.refusals import find_refusal

_SCRIPTED = frozenset({Intent.IDENTITY, Intent.CONTACT, Intent.REMINDER, Intent.MEDICAL_ADVICE, Intent.MONEY_ADVICE})


def scripted_reply(call: Call) -> str:
    """Empty when the line is an ordinary one."""
    if danger := find_danger(call.line):
        return call.always(danger)
    if call.intent is Intent.REFUSAL and (refusal := find_refusal(call.line)):
        return call.always(refusal.wish)
    if call.intent is Intent.FAREWELL:
        is_night = not 4 <= call.moment.now.hour < 19
        return call.always("good_night" if is_night and call.line.has("farewell.bedtime") else "farewell")
    return call.always(call.intent) if call.intent in _SCRIPTED else ""
