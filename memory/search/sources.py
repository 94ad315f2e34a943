"""The rows behind each layer: what an index holds of them, and which of them a viewer may have."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from core.access import Scope
from core.models import SourceKind, Turn
from core.sources import overlays
from memory import reading
from memory.models import Memory
from memory.ranking import tags
from memory.ranking.segments import Facts, Vectors
from memory.search.models import Article, Layer

EVERYONE = UUID(int=0)
"""The owner of the library."""


class Wording(NamedTuple):
    text: str
    terms: Callable[[Mapping[str, Vectors]], bytes]
    """Given its vectors, by embedder, if it has any."""


@dataclass(frozen=True)
class Source:
    rows: Callable[[UUID], QuerySet[Any]]
    """All of an owner's, whoever asks. One index serves every viewer, and what it finds is read through a Scope."""
    facts: Callable[[QuerySet[Any]], Iterator[tuple[UUID, Facts]]]
    wording: Callable[[Any], Wording]

    def wordings(self, owner: UUID, ids: Collection[UUID]) -> dict[UUID, Wording]:
        return {row.pk: self.wording(row) for row in self.rows(owner).filter(pk__in=ids)}


def searchable_turns(scope: Scope) -> QuerySet[Turn]:
    """Notes have guards of their own, and are not conversations."""
    return scope.turns().exclude(kind=SourceKind.OBSERVATION)


def embeddable(scope: Scope, layer: Layer) -> QuerySet[Any]:
    return reading.readable(scope) if layer == Layer.MEMORY else searchable_turns(scope)


def words_of(turn: Turn) -> str:
    """Nothing that is sealed, taken back or secret."""
    return overlays.shown(turn).replace(overlays.SECRET, " ").replace(overlays.HIDDEN, "").strip()


def _seconds(moment: datetime | None, otherwise: float = math.nan) -> float:
    return moment.timestamp() if moment else otherwise


def _memory_facts(memories: QuerySet[Memory]) -> Iterator[tuple[UUID, Facts]]:
    columns = ("pk", "said_at", "happened_from", "happened_until", "valid_until", "importance")
    for key, said, begins, ends, until, importance in memories.values_list(*columns):
        yield key, Facts(_seconds(said), _seconds(begins), _seconds(ends), _seconds(until, math.inf), importance)


def _turn_facts(turns: QuerySet[Turn]) -> Iterator[tuple[UUID, Facts]]:
    for key, said, conversation, sequence in turns.values_list("pk", "said_at", "conversation", "sequence").order_by():
        yield key, Facts(_seconds(said), conversation=conversation.int >> 65, sequence=sequence)


def _turn_wording(turn: Turn) -> Wording:
    text = words_of(turn)
    return Wording(text, lambda _vectors: tags.of_turn(text, turn.speaker, turn.speaker_name) if text else b"")


def _article_wording(article: Article) -> Wording:
    """Only the title's keywords count: a long text shares a word with anything that she could say."""
    return Wording(f"{article.title}\n{article.text}", lambda _vectors: tags.of_article(article.title))


SOURCES = {
    Layer.MEMORY: Source(
        lambda owner: Memory.objects.filter(elder=owner, status=Memory.Status.ACTIVE),
        _memory_facts,
        lambda memory: Wording(memory.content, partial(tags.of_memory, memory.content, memory.category)),
    ),
    Layer.TURN: Source(
        lambda owner: Turn.objects.filter(conversation__elder=owner).prefetch_related("marks"),
        _turn_facts,
        _turn_wording,
    ),
    Layer.LIBRARY: Source(
        lambda _owner: Article.objects.filter(published=True),
        lambda articles: ((key, Facts()) for key in articles.values_list("pk", flat=True)),
        _article_wording,
    ),
}
