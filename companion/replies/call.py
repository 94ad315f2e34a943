"""The call so far, read afresh for each reply: what has been said, and what must not be raised."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from companion.replies.cleaner import is_question, sentences
from companion.replies.intents import Intent, intent_of
from companion.replies.lexicon import Line, parse
from companion.replies.moment import Moment
from companion.replies.phrasebook import phrasebook
from companion.replies.refusals import subject_of
from memory.ranking.terms import NAMING, keywords, read
from providers.ports import Language
from providers.text import fold

_BRIEF_TOPIC = 3
_SAME_QUESTION = 0.6
"""The share of their keywords that makes two questions one."""


class Call:
    """Building one blocks."""

    def __init__(self, moment: Moment) -> None:
        self.moment = moment
        self.language = moment.brief.language
        self.phrases = phrasebook(self.language)
        self.line = parse(moment.text, self.language)
        self.intent = intent_of(self.line)
        self.earlier = [parse(turn.content, self.language) for turn in moment.history if turn.role == "user"]
        waiting = len(list(takewhile(lambda turn: turn.role == "user", reversed(moment.history))))
        self.unanswered = self.earlier[len(self.earlier) - waiting :]
        self.replies = [turn.content for turn in moment.history if turn.role == "assistant"]
        self._said = {sentence: turn for turn, reply in enumerate(self.replies) for sentence in sentences(reply)}
        self._answered = [item for item in moment.brief.avoid if is_question(item)]
        self.refused = tuple(self._refused_in_call())
        topics = [item for item in moment.brief.avoid if item.strip() and not is_question(item)]
        self._declined = (*topics, *self.refused)

    def asked(self, replies_ago: int = 1) -> bool:
        return len(self.replies) >= replies_ago and any(map(is_question, sentences(self.replies[-replies_ago])))

    def just_said(self, key: str) -> bool:
        """Whether the last reply used one of that key's lines, slots aside."""
        last = len(self.replies) - 1
        return any(self._said.get(part) == last for line in self.phrases.lines[key] for part in sentences(line))

    def has_said(self, words: str) -> bool:
        return any(words.lower() in reply.lower() for reply in self.replies)

    def is_off_limits(self, text: str, unless_she_raised_it: bool = False) -> bool:
        return any(
            _touches(text, topic) and not (unless_she_raised_it and _touches(self.moment.text, topic))
            for topic in self._declined
        )

    def is_answered(self, question: str) -> bool:
        words = keywords(question)
        return any(
            question == known
            or (words and len(words & keywords(known)) >= _SAME_QUESTION * len(words | keywords(known)))
            for known in self._answered
        )

    def may_ask(self, question: str) -> bool:
        return self.is_new(question) and not self.is_answered(question) and not self.is_off_limits(question)

    def is_new(self, line: str) -> bool:
        return not any(sentence in self._said for sentence in sentences(line))

    def first_new(self, lines: Iterable[str]) -> str:
        return next(filter(self.is_new, lines), "")

    def fresh(self, key: str, **slots: str) -> str:
        """A line of that key that she has not heard in this call, or nothing."""
        return self.first_new(self._filled(key, slots))

    def always(self, key: str, **slots: str) -> str:
        """For what must be said even twice: the line that she heard longest ago."""
        return min(self._filled(key, slots), key=lambda line: max(self._said.get(part, -1) for part in sentences(line)))

    def _filled(self, key: str, slots: dict[str, str]) -> list[str]:
        numbers = self.phrases.numbers(self.moment.brief.region)
        return [line.format(**numbers, **slots) for line in self.phrases.lines[key]]

    def _refused_in_call(self) -> Iterator[str]:
        """Each refusal's own subject, or else what was being talked about when she said "this"."""
        hers, offered = "", ""
        for turn in self.moment.history:
            if turn.role != "user":
                offered = turn.content
                continue
            line = parse(turn.content, self.language)
            if intent_of(line) is Intent.REFUSAL:
                subject = subject_of(line)
                yield from filter(None, (subject,) if subject else (hers, offered, _beside_refusal(line)))
                hers = ""
            elif keywords(turn.content):
                hers = turn.content


def _touches(text: str, topic: str) -> bool:
    """Any word of a topic named in brief; of a whole sentence, a word that names something, or any two."""
    terms = read(topic).terms
    shared = keywords(topic) & keywords(text)
    enough = 1 if len(keywords(topic)) <= _BRIEF_TOPIC else 2
    return fold(topic) in fold(text) or len(shared) >= enough or any(terms[term] >= NAMING for term in shared)


def _beside_refusal(line: Line) -> str:
    """What she told in the same breath as she declined to go on."""
    language: Language = "zh-Hans" if line.lexicon.chinese else "en"
    return " ".join(clause.text for clause in line.clauses if intent_of(parse(clause.text, language)) is Intent.NONE)
