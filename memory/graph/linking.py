"""The graph's operations: make an entity, link an edge, add evidence, pair two words. Call them under her lock."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef

from core import clock
from core.models import Elder, Span
from memory.graph.mentions import Mention
from memory.graph.models import Alias, Edge, Entity, Evidence
from memory.models import Memory
from memory.observations.models import Observation

HALF_LIFE = timedelta(days=90)
PAIRINGS_KEPT = 5
"""Enough that taking back one or two leaves the pair standing."""


def faded(since: datetime, now: datetime) -> float:
    return float(0.5 ** (max(now - since, timedelta()) / HALF_LIFE))


def entity_for(elder: Elder, mention: Mention) -> Entity:
    kind, key = mention.identity
    return Entity.objects.get_or_create(elder=elder, kind=kind, key=key)[0]


def link(
    elder: Elder,
    mention: Mention,
    spans: Sequence[Span],
    said_at: datetime,
    *,
    memory: Memory | None = None,
    observation: Observation | None = None,
) -> list[Evidence]:
    """A source that is read again updates its evidence, and adds none."""
    found = []
    for part in filter(None, (mention, mention.role)):
        edge = Edge.objects.get_or_create(
            entity=entity_for(elder, part), theme=part.theme, defaults={"weighed_at": clock.now()}
        )[0]
        source = {"elder": elder, "edge": edge, "memory": memory, "observation": observation}
        same = Evidence.objects.filter(**source)
        evidence = (same if memory or observation else same.filter(spans=spans[0])).first()
        if evidence is None or evidence.said_at < said_at:
            _strengthen(edge, said_at)
        evidence = evidence or Evidence(**source)
        evidence.word, evidence.said_at, evidence.beside_name = part.word, said_at, part is not mention
        evidence.save()
        evidence.spans.set(spans)
        found.append(evidence)
    return found


def pair(elder: Elder, mention: Mention, spans: Sequence[Span], memory: Memory | None) -> None:
    if mention.role is None:
        return
    ends = {"entity": entity_for(elder, mention.role), "same_as": entity_for(elder, mention)}
    known = Alias.objects.filter(**ends, written_by="")
    again = known.filter(memory=memory) if memory else known.filter(spans=spans[0])
    if not again.exists() and known.exclude(memory__status=Memory.Status.REVIEW).count() < PAIRINGS_KEPT:
        Alias.objects.create(elder=elder, memory=memory, **ends).spans.set(spans)


def prune(elder: Elder) -> None:
    """An entity's key is a word of hers, so it goes with its last evidence."""
    Edge.objects.filter(entity__elder=elder).exclude(Exists(Evidence.objects.filter(edge=OuterRef("pk")))).delete()
    unused = Entity.objects.filter(elder=elder).exclude(Exists(Edge.objects.filter(entity=OuterRef("pk"))))
    spoken = Alias.objects.filter(elder=elder, written_by="")
    unused.exclude(pk__in=spoken.values("entity")).exclude(pk__in=spoken.values("same_as")).delete()


def _strengthen(edge: Edge, said_at: datetime) -> None:
    now = clock.now()
    edge.weight = edge.weight * faded(edge.weighed_at, now) + faded(said_at, now)
    edge.weighed_at, edge.archived = now, False
    edge.save()
