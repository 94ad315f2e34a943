"""Showing that a line was taken in: a word on what is striking in it, or a little of it said back."""

from companion.replies import guide
from companion.replies.builtin import echoes
from companion.replies.call import Call
from companion.replies.hearing import mentions

_SHORT = 7
_PARROTING = 2
"""Replies running that say her words back."""


def react(call: Call) -> str:
    """To the circumstance that she states, never to her character or to a feeling that she did not name."""
    line = call.line
    if not echoes.can_say_back(line, call.language) or line.has("listening.sensitive"):
        return ""
    in_story = guide.is_in_story(call)
    for name, pattern in line.lexicon.tables["reactions"].items():
        if name.startswith("now_" if in_story else "then_"):
            continue
        for clause in line.clauses:
            match = pattern.search(clause.text)
            if match and not line.lexicon.finds("text.denying", clause.text[: match.start()]):
                start, end = match.span("x") if match.groupdict().get("x") else match.span()
                words = echoes.turned(line, call.language, clause.start + start, clause.start + end)
                if reaction := call.unworn(call.phrases.reactions[name], x=words):
                    return reaction
    return ""


def echo(call: Call, needed: bool = False) -> str:
    """`needed` when the only other reply is a bare nod."""
    line, language = call.line, call.language
    if not echoes.can_say_back(line, language) or line.has("listening.sensitive"):
        return ""
    if liking := echoes.liking(line, language):
        return _varied(call, "echo_liking", liking=liking)
    if call.asked() and (answer := echoes.short_answer(line, language)):
        return _varied(call, "echo_thing", thing=answer)
    if thing := echoes.thing(line, language):
        return _varied(call, "echo_thing", thing=thing)
    running = range(1, (_PARROTING if needed else 1) + 1)
    clause = "" if all(_echoed(call, turns_ago) for turns_ago in running) else echoes.short_clause(line, language)
    if clause:
        return _varied(call, "echo_short" if len(clause) <= _SHORT else "echo", echo=clause)
    person = mentions.person(call) if needed else None
    named = person.words if person and person.is_new else needed and echoes.last_noun(line, language)
    return _varied(call, "echo_thing", thing=named) if named else ""


def _echoed(call: Call, turns_ago: int) -> bool:
    if min(len(call.earlier), len(call.replies)) < turns_ago:
        return False
    clause = echoes.short_clause(call.earlier[-turns_ago], call.language)
    return bool(clause) and clause.lower() in call.replies[-turns_ago].lower()


def _varied(call: Call, key: str, **slots: str) -> str:
    if any(map(call.has_said, slots.values())):
        return ""
    lines = call.phrases.lines[key]
    return call.fill(lines[len(call.replies) % len(lines)], **slots)
