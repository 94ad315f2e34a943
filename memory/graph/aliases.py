"""Which of her words mean one person. One query, on a table with a row for each time she paired two of them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from core.access import Scope
from memory import reading
from memory.graph import kinship
from memory.graph.models import Alias, Entity
from memory.models import Memory
from memory.understanding import find_people
from providers.text import fold

_OF_AN_END = ("id", "kind", "key")


class _Pair(NamedTuple):
    entity: Entity
    same_as: Entity
    written_by: str
    apart: bool


@dataclass
class Identity:
    """One person."""

    own: list[Entity]
    """Words that mean this person and no other."""
    shared: list[Entity] = field(default_factory=list)
    """Roles that others fill too: 女儿, where there are two."""

    @property
    def words(self) -> frozenset[str]:
        """Folded, with each role's synonyms."""
        return frozenset(word for entity in (*self.own, *self.shared) for word in words_for(entity))


def groups(scope: Scope) -> list[frozenset[str]]:
    """For recall: each person's folded words. 女儿 is in both daughters' groups, and neither name in the other's."""
    return [person.words for person in identities(scope) if len(person.own) + len(person.shared) > 1]


def expand(text: str, among: Iterable[frozenset[str]]) -> set[str]:
    """The other words for whomever `text` mentions. A name, or 大女儿, rules out the other daughter."""
    folded, people = fold(text), list(among)
    words = sorted({word for person in people for word in person if word in folded}, key=len, reverse=True)
    if not words:
        return set()
    # 小女儿, 孙女儿 and 他女儿 all hold 女儿, so relations are read whole.
    related = [person for person in find_people(text) if person.relation]
    said = {kinship.key(person.relation) for person in related if person.hers}
    said |= {fold(person.name) for person in related if person.name}
    said |= {
        found[0]
        for found in re.finditer("|".join(map(whole_word, words)), folded)
        if len(found[0]) > 1 and not any(person.start <= found.start() < person.end for person in related)
    }
    meant = [person for person in people if person & said]
    return {
        word for person in meant if not any(person & said < other & said for other in meant) for word in person
    } - said


def whole_word(word: str) -> str:
    """A pattern. Chinese has no word boundaries, and Ann is not in Annual."""
    before, after = ("[A-Za-z0-9]" if edge.isascii() else "" for edge in (word[0], word[-1]))
    return (f"(?<!{before})" if before else "") + re.escape(word) + (f"(?!{after})" if after else "")


def words_for(entity: Entity) -> set[str]:
    if entity.kind != Entity.Kind.ROLE:
        return {entity.key}
    return kinship.synonyms(entity.key) | kinship.synonyms(kinship.general(entity.key))


def visible(scope: Scope) -> QuerySet[Alias]:
    """A daughter keeps her name when the plan that gave it has lapsed, or has been overtaken."""
    trusted = reading.readable(scope).exclude(status=Memory.Status.REVIEW).filter(pk=OuterRef("memory"))
    return scope.rows(Alias).filter(Q(memory=None) | Exists(trusted), entity__dismissed=False, same_as__dismissed=False)


def identities(scope: Scope, others: Iterable[Entity] = ()) -> list[Identity]:
    """Everyone with an alias, and everyone among `others`."""
    aliases = _pairs(scope)
    entities = dict.fromkeys([*(end for alias in aliases for end in (alias.entity, alias.same_as)), *others])
    person_of = {entity: Identity([entity]) for entity in entities}
    parted = {frozenset((alias.entity, alias.same_as)) for alias in aliases if alias.apart}
    holders: dict[Entity, list[Entity]] = defaultdict(list)
    for alias in aliases:
        if frozenset((alias.entity, alias.same_as)) in parted:
            continue
        if alias.written_by or alias.entity.kind == alias.same_as.kind:
            _join(person_of, alias.entity, alias.same_as)
        else:
            holders[alias.entity].append(alias.same_as)
    roles = {entity: kinship.general(entity.key) for entity in entities if entity.kind == Entity.Kind.ROLE}
    under: dict[str, list[Entity]] = defaultdict(list)
    for role, general in roles.items():
        under[general].append(role)
    # 大女儿 is settled before 女儿.
    for role in sorted(roles, key=lambda role: roles[role] == role.key):
        narrower = [other for other in under[role.key] if other is not role]
        apart = {other for pair in parted if role in pair for other in pair}
        candidates = [other for other in (*holders[role], *narrower) if not (apart and other in apart)]
        people = list({id(person): person for person in map(person_of.__getitem__, candidates)}.values())
        if len(people) == 1 and not narrower and not kinship.is_plural(role.key):
            _join(person_of, people[0].own[0], role)
        else:
            for person in people:
                if role not in person.own:
                    person.shared.append(role)
    return list({id(person): person for person in person_of.values()}.values())


def _pairs(scope: Scope) -> list[_Pair]:
    """Oldest first, each once. Over the years she pairs the same two words hundreds of times."""
    columns = [f"{end}__{name}" for end in ("entity", "same_as") for name in _OF_AN_END]
    rows = visible(scope).order_by("created_at", "pk").values_list(*columns, "written_by", "apart")
    end = cache(lambda values: Entity.from_db(rows.db, _OF_AN_END, values))
    return [_Pair(end(row[:3]), end(row[3:6]), *row[6:]) for row in dict.fromkeys(rows)]


def _join(person_of: dict[Entity, Identity], first: Entity, second: Entity) -> None:
    kept, joined = person_of[first], person_of[second]
    if kept is not joined:
        kept.own += joined.own
        kept.shared += joined.shared
        person_of.update(dict.fromkeys(joined.own, kept))
