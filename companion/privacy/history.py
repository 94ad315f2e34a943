"""Finding, in all that she has said, the sentences that told one thing."""

import re
from collections.abc import Iterable
from datetime import timedelta
from functools import cached_property

from django.db.models import QuerySet

from companion.privacy.sentences import Sentence, Topic, retells, sentences_of, weight
from core.access import Scope
from core.models import SourceKind, Speaker, Turn
from providers import registry
from providers.ports import ProviderError
from providers.text import in_script

RECENT_TURNS = 200
MOST_MATCHING_TURNS = 1000
NEIGHBOURS = 40
"""Turns on each side of one that is looked at."""
MOST_EMBEDDED = 48
ALIKE = 0.4
TOLD_WITHIN = timedelta(days=30)


class History:
    """What she had said by the time of one turn. Each turn is read once, so sentences can be compared by identity."""

    def __init__(self, scope: Scope, turn: Turn) -> None:
        self._scope, self.turn = scope, turn
        self._read = {turn.pk: list(sentences_of(turn))}

    def of(self, turns: Iterable[Turn]) -> list[Sentence]:
        found = []
        for turn in turns:
            if turn.pk not in self._read:
                self._read[turn.pk] = list(sentences_of(turn))
            found += self._read[turn.pk]
        return found

    def around(self, turn: Turn) -> list[Sentence]:
        """Her side of that part of its conversation, in order."""
        places = (turn.sequence - NEIGHBOURS, turn.sequence + NEIGHBOURS)
        return self.of(self.hers.filter(conversation=turn.conversation_id, sequence__range=places))

    @property
    def hers(self) -> QuerySet[Turn]:
        return self._scope.turns().filter(speaker=Speaker.ELDER).exclude(kind=SourceKind.OBSERVATION)

    @cached_property
    def recent(self) -> list[Sentence]:
        """Latest turn first."""
        return self.of(self.hers.exclude(pk=self.turn.pk).order_by("-said_at", "-sequence")[:RECENT_TURNS])

    def last_conversation(self) -> list[Sentence]:
        others = [s for s in self.recent if s.turn.conversation_id != self.turn.conversation_id and s.says_something]
        return self.around(others[0].turn) if others else []

    def retellings(self, topic: Topic) -> list[Sentence]:
        return [sentence for sentence in self._mentioning(topic) if retells(sentence, topic)]

    def named(self, topic: Topic) -> list[Sentence]:
        """The sentences that fit her name for it best, and those nearly as good."""
        scores = {sentence: _fit(sentence, topic) for sentence in self._mentioning(topic)}
        best = max(scores.values(), default=0)
        return [sentence for sentence, score in scores.items() if score >= max(0.6 * best, 0.5)]

    def alike(self, text: str) -> list[Sentence]:
        """By meaning, for a name that shares no word with the telling. Only the model on this machine reads it."""
        since = self.turn.said_at - TOLD_WITHIN
        lately = [s for s in self.recent if s.says_something and s.turn.said_at > since][:MOST_EMBEDDED]
        try:
            wanted, *vectors = registry.local_embedder().embed([text, *(sentence.text for sentence in lately)])
        except ProviderError:
            return [sentence for sentence in lately if sentence.topic.matters][:1]
        likeness = {s: float(vector @ wanted) + _prior(s) for s, vector in zip(lately, vectors, strict=True)}
        return [max(likeness, key=likeness.__getitem__)] if max(likeness.values(), default=0) >= ALIKE else []

    def echoes(self, told: list[Sentence], topic: Topic) -> list[Turn]:
        """Others' turns that use its words: loosely where she told it, and closely in any other call."""
        talks = {sentence.turn.conversation_id for sentence in told}
        others = self._scope.turns().exclude(speaker=Speaker.ELDER).exclude(kind=SourceKind.OBSERVATION)
        return [
            sentence.turn
            for sentence in self.of(_using(others, topic))
            if retells(sentence, topic)
            or (sentence.turn.conversation_id in talks and weight(topic.things_in(sentence)) >= 1)
        ]

    def _mentioning(self, topic: Topic) -> list[Sentence]:
        return list(dict.fromkeys([*self.recent, *self.of(_using(self.hers.exclude(pk=self.turn.pk), topic))]))


def _using(turns: QuerySet[Turn], topic: Topic) -> QuerySet[Turn]:
    # An English stem may end otherwise than its word: "tragedi".
    terms = {term.removesuffix("i") for term in topic.things or topic.people}
    spellings = "|".join(map(re.escape, terms | {in_script(term, "zh-Hant") for term in terms}))
    return turns.filter(text__iregex=spellings).order_by("-said_at")[:MOST_MATCHING_TURNS] if terms else turns.none()


def _prior(sentence: Sentence) -> float:
    """What she wants hidden is seldom small talk."""
    return 0.2 if sentence.topic.matters else -0.1 if sentence.is_everyday else 0.1


def _fit(sentence: Sentence, topic: Topic) -> float:
    things, people = weight(topic.things_in(sentence)), len(topic.people_in(sentence))
    matter = bool(topic.matters & sentence.topic.matters)
    if not (things or people or matter):
        return 0
    if sentence.is_everyday and topic.matters and things < 2:
        return 0
    if topic.people and sentence.topic.people and not people:
        things, matter = things / 2, False
    return things + matter + people * (0.6 if topic.things else 1) + 0.7 * bool(sentence.topic.delicate)
