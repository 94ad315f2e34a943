"""Working out what Viking should hold from what may be sent now. It asks nothing of Viking, and may run twice."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar
from uuid import UUID

from core import clock
from memory.viking import sendable, states
from memory.viking.models import Identity, Record
from memory.viking.sendable import Sendable
from providers.viking import port
from providers.viking.settings import Store

T = TypeVar("T")
Kind, Path = Record.Kind, Record.Path

BATCH = 500


def plan(identity: Identity, store: Store) -> None:
    """`identity.changes` was read before her data is, so a change made meanwhile is planned next time."""
    began = clock.now()
    if hers := sendable.of(identity, store):
        _events(identity, hers)
        _profile(identity, hers)
        _sessions(identity, hers)
        identity.purging = False
    else:
        identity.purging |= bool(states.unwant(identity.records.all()))
    identity.planned, identity.planned_at = identity.changes, began
    identity.save(update_fields=["planned", "planned_at", "purging"])


def _events(identity: Identity, hers: Sendable) -> None:
    wanted = identity.records.filter(kind=Kind.EVENT, wanted=Record.Wanted.PRESENT)
    memories = hers.memories()
    rows = memories.order_by().values_list("pk", "content", "replaces", "confirmed_at", "written_by", named=True)
    for batch in _batches(rows.iterator(BATCH)):
        # A corrected memory takes over the event of the one that it replaces, so that the ref stays.
        earlier = {row.replaces for row in batch if row.replaces}
        earlier -= set(memories.filter(pk__in=earlier).values_list("pk", flat=True))
        known = {record.source_id: record for record in wanted.filter(source_id__in=[*earlier, *(r.pk for r in batch)])}
        new = []
        for row in batch:
            digest = sendable.digest(row.content)
            path = Path.CONFIRMED if row.confirmed_at or row.written_by else Path.MIRRORED
            record = known.get(row.pk) or (known.pop(row.replaces, None) if row.replaces in earlier else None)
            if record is None:
                new.append(Record(identity=identity, kind=Kind.EVENT, path=path, source_id=row.pk, digest=digest))
            elif record.digest != digest:
                states.want(wanted.filter(pk=record.pk), digest, path=path, source_id=row.pk)
            elif (record.path, record.source_id) != (path, row.pk):
                wanted.filter(pk=record.pk).update(path=path, source_id=row.pk)
        Record.objects.bulk_create(new)
    states.unwant(wanted.exclude(source_id__in=memories.values("pk")))


def _profile(identity: Identity, hers: Sendable) -> None:
    if text := hers.profile():
        _keep(identity, Kind.PROFILE, [(None, sendable.digest(text))])
    else:
        states.unwant(identity.records.filter(kind=Kind.PROFILE))


def _sessions(identity: Identity, hers: Sendable) -> None:
    kept: list[UUID] = []
    for batch in _batches(hers.sessions()):
        _keep(identity, Kind.SESSION, batch)
        kept += dict(batch)
    states.unwant(identity.records.filter(kind=Kind.SESSION).exclude(source_id__in=kept))


def _keep(identity: Identity, kind: Record.Kind, wanted: Iterable[tuple[UUID | None, str]]) -> None:
    """A profile or a session is overwritten in place, so it has one record even after a deletion."""
    records, digests = identity.records.filter(kind=kind), dict(wanted)
    among = records if kind == Kind.PROFILE else records.filter(source_id__in=digests)
    known = dict(among.values_list("source_id", "digest"))
    for source, digest in digests.items():
        path = Path.EXTRACTED if source else Path.MIRRORED
        if source not in known:
            ref = port.session_id(identity.user_id, source) if source else ""
            identity.records.create(kind=kind, path=path, source_id=source, digest=digest, provider_ref=ref)
        elif known[source] != digest:
            states.want(records.filter(source_id=source), digest, path=path)


def _batches(rows: Iterator[T]) -> Iterator[list[T]]:
    while batch := list(islice(rows, BATCH)):
        yield batch
