"""The call so far, read afresh for each reply: what has been said, and what must not be raised."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from companion.replies.cleaner import is_question, sentences
from companion.replies.hearing import mourning
from companion.replies.hearing.intents import Intent, intent_of
from companion.replies.hearing.refusals import subject_of
from companion.replies.lexicon import Line, parse
from companion.replies.limits import Limits
from companion.replies.moment import Moment
from companion.replies.phrasebook import phrasebook
from memory.ranking.terms import keywords
from providers.ports import Language, Message

_SLOT = re.compile(r"{\w+}")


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
        self.refused = tuple(self._refused_in_call())
        died = [someone for line in (*self.earlier, self.line) for someone in mourning.who_has_died(line.original)]
        self.limits = Limits.of(moment.brief, self.refused, died)

    @property
    def has_turned(self) -> bool:
        """Whether she has just declined a subject, so that its mood should not hang over the next."""
        return any(intent_of(line) is Intent.REFUSAL for line in self.earlier[-2:])

    def asked(self, replies_ago: int = 1) -> bool:
        return len(self.replies) >= replies_ago and any(map(is_question, sentences(self.replies[-replies_ago])))

    def just_said(self, key: str) -> bool:
        """Whether the last reply used one of that key's lines, slots aside."""
        last = len(self.replies) - 1
        return any(self._said.get(part) == last for line in self.phrases.lines[key] for part in sentences(line))

    def has_said(self, words: str) -> bool:
        return any(words.lower() in reply.lower() for reply in self.replies)

    def is_off_limits(self, text: str, unless_she_raised_it: bool = False) -> bool:
        return self.limits.touches(text, unless_in=self.moment.text if unless_she_raised_it else "")

    def may_volunteer(self, text: str) -> bool:
        return not self.is_off_limits(text) and not self.limits.names_departed(text)

    def may_ask(self, question: str) -> bool:
        if self.limits.names_departed(question) and mourning.takes_for_living(parse(question, self.language)):
            return False
        return self.is_new(question) and not self.limits.was_asked(question) and not self.is_off_limits(question)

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

    def unworn(self, frames: Iterable[str], **slots: str) -> str:
        """The first whose fixed words she has not heard in this call, whatever filled it then."""
        unheard = (frame for frame in frames if not self.has_said(max(_SLOT.split(frame), key=len)))
        return self.first_new(self.fill(frame, **slots) for frame in unheard)

    def fill(self, frame: str, **slots: str) -> str:
        line = frame.format(**slots)
        return line[:1].upper() + line[1:]

    def greeting(self) -> str:
        address = " ".join(sentences(self.moment.brief.address.replace("█", ""))).rstrip("。.?？!！")
        if address:
            address = f", {address}" if self.language == "en" else f"{address}，"
        hour = next(
            (name for name, said in self.line.lexicon.tables["greetings"].items() if said.search(self.line.folded)), ""
        )
        return (hour and self.fresh(hour, address=address)) or self.always("greeting", address=address)

    @property
    def numbers(self) -> dict[str, str]:
        return self.phrases.numbers(self.moment.brief.region) | dict(self.moment.brief.numbers)

    def _filled(self, key: str, slots: dict[str, str]) -> list[str]:
        return [line.format(**self.numbers, **slots) for line in self.phrases.lines[key]]

    def _refused_in_call(self) -> Iterator[str]:
        """Each refusal's own subject, or else what was being talked about when she said "this"."""
        hers, offered = "", ""
        for turn in (*self.moment.history, Message("user", self.moment.text)):
            if turn.role != "user":
                offered = turn.content
                continue
            line = parse(turn.content, self.language)
            if intent_of(line) is Intent.REFUSAL:
                subject = subject_of(line)
                question = next(filter(is_question, sentences(offered)), "")
                # After a question from the bank, "this" is the question, and not what she told before it.
                is_opening = any(entry.question in offered for entry in self.phrases.bank.values())
                meant = (question,) if is_opening else (hers, offered, _beside_refusal(line))
                yield from (each.rstrip("?？") for each in ((subject,) if subject else meant) if each)
                hers = ""
            elif keywords(turn.content):
                hers = turn.content


def _beside_refusal(line: Line) -> str:
    """What she told in the same breath as she declined to go on."""
    language: Language = "zh-Hans" if line.lexicon.chinese else "en"
    return " ".join(clause.text for clause in line.clauses if intent_of(parse(clause.text, language)) is Intent.NONE)
