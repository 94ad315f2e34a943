"""Moving one record a step towards its wanted state. Only a survey says that it has arrived."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet

from core import clock
from memory.viking import sendable, states
from memory.viking.models import Identity, Record
from providers.viking import port
from providers.viking.port import RemoteMemory
from providers.viking.settings import Store

Kind, State = Record.Kind, Record.State

LONGEST_PROCESSING = timedelta(hours=1)


class Outdated(Exception):
    """Her data changed after the record was planned. Nothing was sent."""


def ready(identity: Identity) -> QuerySet[Record]:
    """Deletions first. A leased record waits for the survey that finds out what became of its last write."""
    records = identity.records.filter(next_try_at__isnull=False, leased_until=None)
    return records.order_by("wanted", "next_try_at")


def purge(identity: Identity, remote: RemoteMemory) -> None:
    """It also takes what no record knows of. Whatever it misses is then deleted by id."""
    try:
        remote.delete_events(identity.user_id)
        remote.delete_profile(identity.user_id)
    except (port.Rejected, port.Uncertain):
        # A batch that Viking always refuses, or never finishes in time, must not keep her copies there.
        _end_purge(identity)
        raise
    swept = ready(identity).filter(wanted=Record.Wanted.ABSENT).exclude(kind=Kind.SESSION)
    swept.update(state=State.DELETING, sent_at=clock.now(), next_try_at=None, error="")
    _end_purge(identity)


def _end_purge(identity: Identity) -> None:
    identity.purging = False
    identity.save(update_fields=["purging"])


@dataclass(frozen=True)
class Push:
    identity: Identity
    record: Record
    store: Store
    remote: RemoteMemory

    def run(self) -> None:
        """A failure is noted on the record, and raised."""
        record, attempts = self.record, self.record.attempts
        try:
            if record.kind == Kind.SESSION:
                self._session()
            elif not record.is_wanted:
                self._delete()
            elif record.kind == Kind.PROFILE:
                self._put_profile()
            else:
                self._put_event()
        except port.Failure as error:
            # An outage is no fault of this record's, and must not put it off for an hour.
            record.attempts = attempts if isinstance(error, port.Down | port.Throttled) else attempts + 1
            record.next_try_at, record.error = states.next_try(record.attempts), str(error)[:300]
            record.save()
            raise
        record.save()

    def _put_event(self) -> None:
        record = self.record
        assert record.source_id
        text = self._hers().memories().filter(pk=record.source_id).values_list("content", flat=True).first()
        if not text or sendable.digest(text) != record.digest:
            raise Outdated
        if record.provider_ref:
            try:
                with self._writing():
                    self.remote.update_event(record.provider_ref, text)
                return
            except port.Missing:
                record.provider_ref = ""
        with self._writing():
            record.provider_ref = self.remote.add_event(self.identity.user_id, text)

    def _put_profile(self) -> None:
        if sendable.digest(text := self._hers().profile()) != self.record.digest:
            raise Outdated
        with self._writing():
            self.record.provider_ref = self.remote.put_profile(self.identity.user_id, text)

    def _delete(self) -> None:
        with self._writing():
            if self.record.kind == Kind.PROFILE:
                self.remote.delete_profile(self.identity.user_id)
            elif self.record.provider_ref:
                self.remote.delete_event(self.record.provider_ref)

    def _session(self) -> None:
        """What becomes of a session that is changed while Viking reads it is not documented, so that is waited out."""
        record, now = self.record, clock.now()
        known = self.remote.session(record.provider_ref) if record.sent_at else None
        if known and known.status == "processing" and record.sent_at and now < record.sent_at + LONGEST_PROCESSING:
            record.next_try_at = now + max(states.INDEXING, (now - record.sent_at) / 4)
        elif not record.is_wanted:
            # Its events become records of their own, to be deleted in turn. The transcript cannot be.
            note_strays(self.identity, known.refs if known else [], Record.Path.EXTRACTED)
            record.state, record.sent_at, record.next_try_at, record.event_refs = State.DELETING, now, None, None
        elif record.state != State.SUBMITTED:
            self._add_session()
        elif known and known.status == "success":
            record.event_refs, record.unseen_refs, record.next_try_at = known.refs, None, None
        else:
            record.state = State.WAITING
            raise port.Rejected("Viking could not extract from the session")

    def _add_session(self) -> None:
        record, hers = self.record, self._hers()
        said = hers.transcript(record.source_id)
        if not said or list(hers.sessions(conversation=record.source_id)) != [(record.source_id, record.digest)]:
            raise Outdated
        self.identity.transcripts_sent, record.event_refs = True, None
        self.identity.save(update_fields=["transcripts_sent"])
        with self._writing():
            self.remote.add_session(self.identity.user_id, record.provider_ref, said)
        record.next_try_at = clock.now() + states.INDEXING

    def _hers(self) -> sendable.Sendable:
        if hers := sendable.of(self.identity, self.store):
            return hers
        raise Outdated

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """The intent is committed first, so that a crash in mid-request counts as an unclear answer."""
        record, before = self.record, (self.record.sent_at, self.record.sent_digest)
        record.attempts += 1
        record.sent_at, record.sent_digest = clock.now(), record.digest
        record.leased_until = record.sent_at + timedelta(seconds=self.store.timeout) + states.SETTLING
        record.next_try_at = states.next_try(record.attempts)
        record.save()
        try:
            yield
        except port.Failure as error:
            if not isinstance(error, port.Uncertain):
                record.leased_until, (record.sent_at, record.sent_digest) = None, before
            raise
        record.state = State.SUBMITTED if record.is_wanted else State.DELETING
        record.leased_until, record.next_try_at, record.error = None, None, ""


def note_strays(identity: Identity, refs: list[str], path: str = Record.Path.STRAY) -> int:
    """Events of hers that are to go, unless a record already says so."""
    known = identity.records.filter(provider_ref__in=refs).exclude(state=State.DELETED)
    fields = {"identity": identity, "kind": Kind.EVENT, "path": path, "wanted": Record.Wanted.ABSENT}
    new = set(refs) - set(known.values_list("provider_ref", flat=True))
    return len(Record.objects.bulk_create(Record(provider_ref=ref, sent_at=clock.now(), **fields) for ref in new))
