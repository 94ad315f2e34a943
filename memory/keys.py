"""Finding the few earlier memories that a new one may bear on, at a cost that does not grow with their number."""

from collections.abc import Iterable
from uuid import UUID

from django.db import connection

from core.access import Scope
from memory.models import Key, Memory
from memory.reading import readable
from memory.reconciling import claims
from memory.reconciling.aliases import Aliases
from memory.reconciling.comparing import claim_of
from memory.reconciling.replacements import DWELLING

PER_KEY = 20
LATEST = 20
MOST_KEYS = 24

_NEWEST_BY_KEY = """
    SELECT found.memory_id FROM unnest(%s::text[]) AS wanted(key), LATERAL (
        SELECT memory_id FROM memory_key WHERE elder_id = %s AND key = wanted.key ORDER BY said_at DESC LIMIT %s
    ) AS found
"""


def index(memories: Iterable[Memory]) -> None:
    """Call it whenever a memory's words or its `said_at` change."""
    memories = list(memories)
    Key.objects.filter(memory__in=memories).delete()
    Key.objects.bulk_create(
        (Key(elder_id=m.elder_id, memory=m, key=key, said_at=m.said_at) for m in memories for key in _keys(m)), 2000
    )


def neighbours(scope: Scope, memory: Memory, names: Aliases = frozenset()) -> list[Memory]:
    """Newest first, replaced ones included."""
    wanted = _keys(memory) + _claim_keys(claim_of(memory, names)) + [name for name, _kin in names]
    wanted += _claim_keys(claims.read(memory.withdrawn)) + ["#plan"] * bool(memory.change)
    with connection.cursor() as cursor:
        cursor.execute(_NEWEST_BY_KEY, [list(set(wanted)), scope.elder.pk, PER_KEY])
        found: set[UUID] = {row[0] for row in cursor.fetchall()}
    # A bare correction names nothing, and is most likely of something recent.
    latest = Memory.objects.filter(elder=scope.elder, status=Memory.Status.ACTIVE).order_by("-said_at")
    found.update(latest.values_list("pk", flat=True)[:LATEST])
    rows = readable(scope).filter(pk__in=found)
    return sorted(rows, key=lambda row: (row.said_at, row.created_at), reverse=True)


def _keys(memory: Memory) -> list[str]:
    return _claim_keys(claim_of(memory)) + ["#plan"] * (memory.category == Memory.Category.PLAN)


def _claim_keys(claim: claims.Claim) -> list[str]:
    keys = [person.word for person in sorted(claim.people)]
    for clause in claim.clauses:
        slots = {"home" if slot in DWELLING else slot for slot in clause.slots}
        slots |= {"home"} if claim.lexicon.has("moved", clause.text) else set()
        whose = [person.word for person in clause.who if "carer" not in slots] or [""]
        keys += [f"{word}#{slot}" for word in whose for slot in slots]
    # 茶 must find 浓茶.
    keys += [*claim.terms, *(term[-1] for term in claim.terms if not term.isascii())]
    return list(dict.fromkeys(key[:40] for key in keys))[:MOST_KEYS]
