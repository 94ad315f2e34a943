"""The replies that code gives whichever engine is in use, since a model might get them wrong or promise too much."""

from companion.replies import bank, offers
from companion.replies.call import Call
from companion.replies.hearing.commands import Command, find_commands
from companion.replies.hearing.identity import asks_identity
from companion.replies.hearing.intents import Intent, intent_of
from companion.replies.hearing.refusals import find_refusal
from companion.replies.lexicon import Line
from companion.safety.detection.detector import detect
from companion.safety.scripts import script

_SCRIPTED = frozenset({Intent.CONTACT, Intent.REMINDER, Intent.MEDICAL_ADVICE, Intent.MONEY_ADVICE})


def scripted_reply(call: Call) -> str:
    """Empty when the line is an ordinary one. It answers for every turn since the companion last spoke."""
    lines = [call.line, *reversed(call.unanswered)]
    if findings := [finding for line in lines for finding in detect(line.original) if finding.is_clear]:
        return script(findings, call.language, call.moment.brief.region, call.numbers)
    refusal = next((find_refusal(line) for line in lines if intent_of(line) is Intent.REFUSAL), None)
    # Whatever else she says in the same breath, this is answered.
    honesty = call.always("identity") if any(map(asks_identity, lines)) or _doubts_it(call) else ""
    if refusal is None:
        return f"{honesty} {_answer(call, call.line)}".strip() or offers.offer(call)
    return f"{honesty} {call.always(refusal.wish)} {_answer(call, call.line) or _turn_the_talk(call)}".strip()


def _doubts_it(call: Call) -> bool:
    return call.just_said("identity") and call.line.has("identity_cues.doubting")


def _turn_the_talk(call: Call) -> str:
    """Something light if she asked for another subject, and otherwise no question at all."""
    line = call.line
    if call.intent is not Intent.REFUSAL or line.has("refusal.forget") or line.has("refusal.secret"):
        return ""
    if line.has("refusal.proposing") and not line.has("cues.E"):
        return call.fresh("go_ahead")
    area = "joy" if line.has("guide.cheerful") else "hobbies"
    wants_another = line.has("guide.another") and area in call.moment.brief.areas
    return (wants_another and bank.next_question(call, area)) or call.fresh("at_ease")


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
