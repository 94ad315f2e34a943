"""Noticing that the talk has turned, and wording a hint for it. No model is asked."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from companion.hints.models import Trigger
from companion.replies.builtin.following import topic_of
from companion.replies.cleaner import is_question, sentences
from companion.replies.data import load
from companion.replies.hearing.intents import Intent, intent_of
from companion.replies.hearing.refusals import find_refusal, subject_of
from companion.replies.lexicon import Line, parse
from core.sources.overlays import HIDDEN
from memory.ranking.terms import keywords
from providers.ports import Language, Message

REACH = 8
"""Earlier turns, of both sides, that show what the talk has been about."""
LONGEST_SUBJECT = 40
_A_TELLING = 4
"""Keywords in her turns so far. With fewer there is no story to finish and no topic to leave."""
_OF_THE_TALK = (Intent.NONE, Intent.THANKS, Intent.OPEN_FLOOR)


@dataclass(frozen=True)
class Cue:
    trigger: Trigger
    subject: str = field(default="", repr=False)
    """Her name for what she declined."""

    def text(self, language: Language) -> str:
        """Her words come last, on a line of their own, quoted and escaped."""
        words = load("prompts", language)["hints"]
        lines = [f"{words[self.trigger]} {words['always']}"]
        if self.subject:
            lines.append(f"{words['subject']} {json.dumps(self.subject, ensure_ascii=False)}")
        return "\n".join(lines)


def notice(text: str, earlier: Sequence[Message], language: Language, *, doubtful: bool = False) -> Cue | None:
    """Of words that may be misheard, only a refusal counts."""
    line, recent = parse(text, language), earlier[-REACH:]
    intent = intent_of(line)
    if intent is Intent.REFUSAL:
        return Cue(Trigger.REFUSAL, _declined(line))
    hers = [parse(turn.content, language) for turn in recent if turn.role == "user"]
    told = frozenset[str]().union(*(keywords(each.original) for each in hers))
    if doubtful or intent not in _OF_THE_TALK:
        return None
    if hers and len(told) >= _A_TELLING // 2 and line.has("turning_point.announced"):
        return Cue(Trigger.TOPIC_CHANGE)
    if len(told | keywords(text)) >= _A_TELLING and _ends_a_story(line, hers):
        return Cue(Trigger.FINISHED_STORY)
    if len(told) >= _A_TELLING and _moves_elsewhere(line, hers, recent):
        return Cue(Trigger.TOPIC_CHANGE)
    return None


def _declined(line: Line) -> str:
    """What she wants forgotten or kept secret is not repeated to anyone."""
    refusal, subject = find_refusal(line), " ".join(subject_of(line).split())
    is_fit = len(subject) <= LONGEST_SUBJECT and HIDDEN not in subject
    return subject if refusal and refusal.wish == "declining" and is_fit else ""


def _ends_a_story(line: Line, hers: Sequence[Line]) -> bool:
    if line.has("turning_point.unfinished"):
        return False
    if line.has("guide.finished") or line.has("turning_point.closing"):
        return True
    return line.has("turning_point.coda") and any(map(_is_of_the_past, (line, *hers)))


def _moves_elsewhere(line: Line, hers: Sequence[Line], recent: Sequence[Message]) -> bool:
    """Unannounced: it stands on its own, shares no keyword with the talk, and is of another time or topic."""
    named = keywords(line.original)
    if len(named) < 2 or line.has("turning_point.leaning") or any(named & keywords(turn.content) for turn in recent):
        return False
    last_two = hers[-2:]
    if line.has("turning_point.today"):
        return not any(each.has("turning_point.today") for each in last_two)
    if recent[-1].role != "user" and any(map(is_question, sentences(recent[-1].content))):
        return False
    if line.has("text.past"):
        return not any(map(_is_of_the_past, hers))
    topic, before = topic_of(line), {topic_of(each) for each in last_two} - {""}
    return bool(topic and before) and topic not in before and not any(map(_is_of_the_past, hers))


def _is_of_the_past(line: Line) -> bool:
    return line.has("text.past") or line.has("guide.past_tense") or line.has("listening.incident")
