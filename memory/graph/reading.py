"""The graph as one viewer may see it. Everything is worked out from the evidence that this viewer may read."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from django.db.models import Count, Max, Q, QuerySet

from core import clock
from core.access import Scope
from core.errors import NotFound
from memory import reading as memories
from memory.graph import aliases, linking
from memory.graph.models import Edge, Entity, Evidence, Snapshot, Theme
from memory.models import Memory
from memory.observations import reading as observations

PEOPLE = (Theme.FAMILY, Theme.FRIENDS)
_PERSONAL = (Entity.Kind.NAME, Entity.Kind.ROLE)
_THEMES = Theme.values


@dataclass
class Node:
    """A person, place or thing under one theme."""

    entities: list[Entity]
    theme: str
    words: dict[UUID, str] = field(default_factory=dict)
    """By entity, the one that names it first."""
    roles: list[str] = field(default_factory=list)
    """Relations that it shares with others."""
    may_be: list[str] = field(default_factory=list)
    """For such a relation said alone: whom she may have meant."""
    mentions: int = 0
    weight: float = 0
    last_said_at: datetime | None = None
    archived: bool = True

    @property
    def id(self) -> UUID:
        return next(iter(self.words))

    @property
    def name(self) -> str:
        return self.words[self.id]

    @property
    def aliases(self) -> list[str]:
        own = list(self.words.values())
        roles = [role for role in self.roles if not any(role in word for word in own)]
        return [word for word in dict.fromkeys([*own, *roles]) if word != self.name]

    @property
    def is_person(self) -> bool:
        return self.theme in PEOPLE

    @property
    def names(self) -> list[str]:
        """Proper names only, which are what can be misheard."""
        named = {entity.pk for entity in self.entities if entity.kind == Entity.Kind.NAME}
        return [word for entity_id, word in self.words.items() if entity_id in named]


@dataclass
class _Tally:
    words: Counter[str] = field(default_factory=Counter)
    mentions: Counter[Edge] = field(default_factory=Counter)
    last_said_at: datetime | None = None


def evidence(scope: Scope) -> QuerySet[Evidence]:
    """A lapsed plan still shows that she has a daughter, though a lapsed liking shows nothing."""
    once_true = memories.readable(scope).filter(status__in=[Memory.Status.ACTIVE, Memory.Status.EXPIRED])
    # Not a join, for which PostgreSQL would read every elder's edges.
    to_people = Edge.objects.filter(entity__elder=scope.elder, theme__in=PEOPLE)
    return scope.rows(Evidence).filter(
        Q(memory=None) | Q(memory__in=memories.current(scope)) | Q(memory__in=once_true, edge__in=to_people),
        Q(observation=None) | Q(observation__in=observations.readable(scope)),
    )


def nodes(scope: Scope, snapshot: Snapshot | None = None, *, only_people: bool = False) -> list[Node]:
    """By theme, the weightiest first."""
    now, shown = clock.now(), evidence(scope)
    hers = Edge.objects.filter(entity__elder=scope.elder, entity__dismissed=False).select_related("entity")
    edges = (hers.filter(entity__kind__in=_PERSONAL) if only_people else hers).in_bulk()
    weights = {key: edge.weight * linking.faded(edge.weighed_at, now) for key, edge in edges.items()}
    if snapshot:
        weights = dict(snapshot.edges.values_list("edge", "weight"))
        shown = shown.filter(edge__in=snapshot.edges.values("edge"), created_at__lte=snapshot.created_at)
    tallies = _tallies(shown, edges)
    found = _people(scope, {entity: tally for entity, tally in tallies.items() if _is_person(entity)}, weights)
    for entity, tally in tallies.items():
        for edge in () if _is_person(entity) else tally.mentions:
            alone = _Tally(tally.words, Counter({edge: tally.mentions[edge]}), tally.last_said_at)
            found.append(_node({entity: alone}, weights))
    for node in found if snapshot else ():
        node.archived = False
    return sorted(found, key=lambda node: (_THEMES.index(node.theme), -round(node.weight, 3), node.name))


def people(scope: Scope) -> list[Node]:
    return [node for node in nodes(scope, only_people=True) if node.is_person]


def among(everyone: list[Node], person_id: UUID) -> Node:
    """Any of a person's words finds them, so a link outlives a merge."""
    for person in everyone:
        if person_id in person.words:
            return person
    raise NotFound


def evidence_for(scope: Scope, node: Node) -> QuerySet[Evidence]:
    return evidence(scope).filter(edge__entity__in=node.entities, beside_name=False).order_by("-said_at", "pk")


def snapshots(scope: Scope) -> QuerySet[Snapshot]:
    kept = Snapshot.objects.filter(elder=scope.elder).order_by("-created_at")
    return kept if scope.sees_words else kept.none()


def _is_person(entity: Entity) -> bool:
    return entity.kind in _PERSONAL


def _tallies(shown: QuerySet[Evidence], edges: dict[UUID, Edge]) -> dict[Entity, _Tally]:
    tallies: dict[Entity, _Tally] = defaultdict(_Tally)
    rows = shown.order_by("word").values_list("edge", "word", "beside_name").annotate(Count("pk"), Max("said_at"))
    for edge_id, word, beside_name, count, last in rows:
        if edge := edges.get(edge_id):
            tally = tallies[edge.entity]
            tally.words[word] += count
            tally.mentions[edge] += 0 if beside_name else count
            tally.last_said_at = max(last, tally.last_said_at or last)
    return dict(tallies)


def _people(scope: Scope, tallies: dict[Entity, _Tally], weights: dict[UUID, float]) -> list[Node]:
    found = []
    for identity in aliases.identities(scope, tallies):
        if own := {entity: tallies[entity] for entity in identity.own if entity in tallies}:
            node = _node(own, weights)
            node.roles = [tallies[role].words.most_common(1)[0][0] for role in identity.shared if role in tallies]
            found.append((node, identity))
    filling: dict[Entity, dict[UUID, str]] = defaultdict(dict)
    for node, identity in found:
        for role in identity.shared if node.names else ():
            filling[role][node.id] = node.name
    for node, identity in found:
        named = {key: name for role in identity.own for key, name in filling[role].items()}
        node.may_be = [] if node.names else sorted(named.values())
    return [node for node, _identity in found if node.mentions]


def _node(tallies: dict[Entity, _Tally], weights: dict[UUID, float]) -> Node:
    entities = sorted(tallies, key=lambda e: (e.kind != Entity.Kind.NAME, -tallies[e].mentions.total(), e.key))
    edges = {edge: count for tally in tallies.values() for edge, count in tally.mentions.items()}
    return Node(
        entities=entities,
        theme=min((edge.theme for edge in edges), key=_THEMES.index),
        words={entity.pk: tallies[entity].words.most_common(1)[0][0] for entity in entities},
        mentions=sum(count + edge.trimmed for edge, count in edges.items() if count),
        weight=sum(weights.get(edge.pk, 0) for edge, count in edges.items() if count),
        last_said_at=max(filter(None, (tally.last_said_at for tally in tallies.values()))),
        archived=all(edge.archived for edge in edges),
    )
