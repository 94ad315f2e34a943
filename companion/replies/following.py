"""Following what she tells: a little of it said back, then a remark or, not too often, one question."""

from companion.replies import echoes, remembering
from companion.replies.call import Call
from companion.replies.lexicon import Clause, Line
from companion.replies.phrasebook import Topic
from memory.ranking.terms import keywords

_STORY_REACH = 3
"""Turns for which a story stays the subject after she last placed it in the past."""
_QUIET_SPELL = 3
"""Replies without a question, after which nods alone would sound like not listening."""


def follow(call: Call) -> str:
    topic = topic_of(call.line)
    is_new = bool(topic) and all(topic != topic_of(line) for line in call.earlier[-_STORY_REACH:])
    # Two questions running only when she has opened something new, and never three.
    may_ask = (not call.asked() or (is_new and not call.asked(2))) and not call.is_off_limits(call.moment.text)
    link = remembering.link(call)
    opening = link or _echo(call)
    question = _question(call, topic) if may_ask else ""
    if question and not opening:
        return f"{call.fresh('taking_in')} {question}".strip()
    rest = question or ("" if link else _remark(call, topic, after_echo=bool(opening)))
    return f"{opening} {rest}".strip()


def topic_of(line: Line) -> str:
    for name, pattern in line.lexicon.tables["topics"].items():
        for clause in line.clauses:
            match = pattern.search(clause.text)
            if match and _is_fair_game(line, name, clause, match.start(), match.end()):
                return name
    return ""


def _is_fair_game(line: Line, topic: str, clause: Clause, start: int, end: int) -> bool:
    """The topic's lines presume that it is so, that it is hers, and that it is at the time that they speak of."""
    lexicon = line.lexicon

    def is_flagged(flag: str) -> bool:
        return lexicon[f"topic_flags.{flag}"].fullmatch(topic) is not None

    so_far = line.folded[: clause.start + end]
    if not is_flagged("negative") and (lexicon.finds("text.negation", clause.text) or line.has("listening.ceased")):
        return False
    if not is_flagged("anyones") and lexicon.finds("listening.anothers", line.folded[: clause.start + start]):
        return False
    if is_flagged("done") and lexicon.finds("listening.not_yet", so_far):
        return False
    return is_flagged("storied") or not lexicon.finds("text.past", so_far)


def is_in_story(call: Call) -> bool:
    for line in (call.line, *reversed(call.earlier[-_STORY_REACH:])):
        if line.has("text.past"):
            return True
        if line.has("text.now") or line.has("listening.routine") or line.has("text.question"):
            return False
    return False


def _is_eventful(call: Call) -> bool:
    in_incident = any(line.has("listening.incident") for line in call.earlier[-2:])
    return call.line.has("listening.event") or (in_incident and len(keywords(call.moment.text)) > 1)


def _echo(call: Call) -> str:
    line, language = call.line, call.language
    if not echoes.can_say_back(line, language) or line.has("listening.sensitive"):
        return ""
    if liking := echoes.liking(line, language):
        return _varied(call, "echo_liking", liking=liking)
    if thing := echoes.thing(line, language):
        return _varied(call, "echo_thing", thing=thing)
    # Saying back every line would be parroting.
    if not _echoed(call, 1) or (not _echoed(call, 2) and (topic_of(line) or call.asked())):
        clause = echoes.short_clause(line, language)
        return _varied(call, "echo", echo=clause) if clause else ""
    return ""


def _echoed(call: Call, turns_ago: int) -> bool:
    if min(len(call.earlier), len(call.replies)) < turns_ago:
        return False
    clause = echoes.short_clause(call.earlier[-turns_ago], call.language)
    return bool(clause) and clause in call.replies[-turns_ago]


def _varied(call: Call, key: str, **slots: str) -> str:
    if any(map(call.has_said, slots.values())):
        return ""
    lines = call.phrases.lines[key]
    return lines[len(call.replies) % len(lines)].format(**slots)


def _question(call: Call, topic: str) -> str:
    line, lexicon = call.line, call.line.lexicon
    told = " ".join(earlier.folded for earlier in (*call.earlier[-_STORY_REACH:], line))
    questions = [
        question
        for aspect, question in _phrases_for(call, topic).questions.items()
        if aspect == "any" or not lexicon.finds(f"answered.{aspect}", told)
    ]
    if is_in_story(call):
        if line.has("listening.resolved"):
            questions = call.phrases.lines["looking_back"]
        elif _is_eventful(call) and topic != "trade":
            onward = call.phrases.lines["and_then"]
            questions = [*questions, *onward] if not line.has("listening.incident") or topic == "breakdown" else onward
        elif (figure := lexicon["listening.figure"].search(line.folded)) and echoes.can_say_back(line, call.language):
            person = echoes.turned(line, call.language, *figure.span("person"))
            questions = [call.fresh("about_person", person=person), *questions]
    if not any(map(call.asked, range(1, _QUIET_SPELL + 1))) and len(call.replies) >= _QUIET_SPELL:
        questions = [*questions, _about_recurring_noun(call)]
    return next((question for question in questions if question and call.may_ask(question)), "")


def _about_recurring_noun(call: Call) -> str:
    if not echoes.can_say_back(call.line, call.language) or call.line.has("listening.sensitive"):
        return ""
    noun = echoes.recurring_noun(call.line, call.earlier[-2 * _QUIET_SPELL :], call.language)
    return _varied(call, "about_thing", thing=noun) if noun else ""


def _remark(call: Call, topic: str, after_echo: bool) -> str:
    if is_in_story(call) and call.line.has("listening.resolved"):
        return call.fresh("story_ends")
    if remark := call.first_new(_phrases_for(call, topic).remarks):
        return remark
    return call.fresh("story_goes_on") if is_in_story(call) and (after_echo or call.line.has("listening.event")) else ""


def _phrases_for(call: Call, topic: str) -> Topic:
    return call.phrases.topics.get(topic, Topic({}, ()))
