"""Following what she tells: a sign that it was taken in and, not too often, one question on what she named."""

from collections.abc import Iterator, Mapping

from companion.replies import bank, guide
from companion.replies.builtin import echoes, reactions, remembering
from companion.replies.call import Call
from companion.replies.hearing import mentions
from companion.replies.lexicon import Clause, Line
from companion.replies.phrasebook import Topic
from memory.ranking.terms import keywords

_RECENT = 3
_AN_EPISODE = 3
"""Clauses."""
_ENOUGH = {False: 12, True: 28}
"""Characters of an echo, in Chinese and in English, after which a remark would be padding."""
_BROAD = frozenset({"childhood", "garden", "dish", "music", "pet"})
"""Topics whose questions are vaguer than one about the very thing that she named."""
_QUIET_SPELL = 2
"""Replies without a question, after which nods alone would sound like not listening."""


def follow(call: Call) -> str:
    topic = _topic_now(call)
    is_new = bool(topic) and all(topic != topic_of(line) for line in call.earlier[-_RECENT:])
    # Two questions running only when she has opened something new, and never three.
    may_ask = not call.asked() or ((is_new or bank.under_way(call, 1) is not None) and not call.asked(2))
    asking = question(call) if may_ask else ""
    if opening := remembering.link(call) or reactions.react(call):
        return f"{opening} {asking}".strip()
    if asking:
        # A question that names what she named shows by itself that she was heard.
        names_it = bool(keywords(asking) & keywords(call.moment.text))
        return f"{'' if names_it else reactions.echo(call) or call.fresh('taking_in')} {asking}".strip()
    remark = _remark(call, topic)
    if echo := reactions.echo(call):
        return f"{echo} {_go_on(call) if len(echo) > _ENOUGH[call.language == 'en'] else remark}".strip()
    return remark or _about_mention(call) or reactions.echo(call, needed=True) or _go_on(call)


def question(call: Call) -> str:
    return next(filter(call.may_ask, filter(None, _questions(call, _topic_now(call)))), "")


def topic_of(line: Line) -> str:
    for name, pattern in line.lexicon.tables["topics"].items():
        for clause in line.clauses:
            match = pattern.search(clause.text)
            if match and _is_fair_game(line, name, clause, match.start(), match.end()):
                return name
    return ""


def _topic_now(call: Call) -> str:
    """Within a story, soup that her mother made is no cue to ask how she cooks."""
    topic = topic_of(call.line)
    is_storied = call.line.lexicon["topic_flags.storied"].fullmatch(topic)
    return topic if is_storied or not (guide.is_in_story(call) and _is_in_incident(call)) else ""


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


def _questions(call: Call, topic: str) -> Iterator[str]:
    """The most fitting first."""
    line, in_story = call.line, guide.is_in_story(call)
    person, thing = mentions.person(call), mentions.thing(call)
    if line.has("listening.sensitive"):
        return
    if in_story and line.has("listening.resolved"):
        yield from call.phrases.lines["looking_back"]
        return
    if in_story and _is_in_incident(call):
        yield from _unanswered(call, _phrases_for(call, topic).questions) if topic == "breakdown" else ()
        yield from call.phrases.lines["and_then"]
    opening = bank.under_way(call, 2)
    if opening and opening.is_of_the_past == in_story and not line.has("guide.new_subject") and not call.has_turned:
        yield opening.deeper
    if topic not in _BROAD:
        yield from _unanswered(call, _phrases_for(call, topic).questions)
    for mention in sorted(filter(None, (thing, person)), key=lambda mention: not mention.is_new):
        is_past = in_story or call.limits.names_departed(mention.words)
        about = call.phrases.mentions[mention.kind]
        frames = about.then if is_past else about.now
        yield from (call.unworn([frame], x=mention.words) for frame in _unanswered(call, frames))
    yield from _unanswered(call, _phrases_for(call, topic).questions)
    if in_story and line.has("guide.unfolding"):
        yield from call.phrases.lines["and_then"]
    if len(call.replies) >= _QUIET_SPELL and not any(map(call.asked, range(1, _QUIET_SPELL + 1))):
        yield _about_noun(call)
        yield from call.phrases.lines["deeper"] if in_story else ()


def _unanswered(call: Call, questions: Mapping[str, str]) -> list[str]:
    """Those whose aspect, the key, she has not just spoken of."""
    told = " ".join(line.folded for line in (*call.earlier[-_RECENT:], call.line))
    signs = call.line.lexicon.tables["answered"]
    return [text for aspect, text in questions.items() if not (aspect in signs and signs[aspect].search(told))]


def _is_in_incident(call: Call) -> bool:
    """She is partway through one thing that happened, where the only thing to ask is what came next."""
    for line in (call.line, *reversed(call.earlier[-2:])):
        if line.has("listening.resolved"):
            return False
        if line.has("listening.incident"):
            return True
    return False


def _about_noun(call: Call) -> str:
    if not echoes.can_say_back(call.line, call.language):
        return ""
    noun = echoes.recurring_noun(call.line, call.earlier[-2 * _RECENT :], call.language)
    noun = noun or echoes.last_noun(call.line, call.language)
    return call.unworn(call.phrases.lines["about_thing"], thing=noun) if noun and not call.has_said(noun) else ""


def _remark(call: Call, topic: str) -> str:
    if guide.is_in_story(call) and call.line.has("listening.resolved"):
        return call.fresh("story_ends")
    return _heard(call) or call.first_new(_phrases_for(call, topic).remarks)


def _about_mention(call: Call) -> str:
    if call.line.has("listening.sensitive") or _is_in_incident(call):
        return ""
    for mention in filter(None, (mentions.thing(call), mentions.person(call))):
        about = call.phrases.mentions[mention.kind]
        remarks = about.remarks_then if guide.is_in_story(call) else about.remarks_now
        if not call.has_said(mention.words) and (remark := call.unworn(remarks, x=mention.words)):
            return remark
    return ""


def _heard(call: Call) -> str:
    """A whole episode deserves more than a nod, or one noun of it said back."""
    is_episode = len(call.line.clauses) >= _AN_EPISODE and call.line.has("listening.event")
    is_plain = is_episode and guide.is_in_story(call) and not call.line.has("listening.sensitive")
    return call.fresh("story_heard") if is_plain else ""


def _go_on(call: Call) -> str:
    return call.fresh("story_goes_on") if guide.is_in_story(call) and _is_in_incident(call) else ""


def _phrases_for(call: Call, topic: str) -> Topic:
    return call.phrases.topics.get(topic, Topic({}, ()))
