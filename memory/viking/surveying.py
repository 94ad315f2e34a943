"""Comparing a listing of her events with her records, a page at a time.

It is the only proof that a write or a deletion took effect, and it finds drift in both directions.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import F, Q, QuerySet

from core import clock
from memory.viking import sendable, states
from memory.viking.models import Identity, Record
from memory.viking.pushing import note_strays
from providers.viking.port import Hit, RemoteMemory

Kind, State = Record.Kind, Record.State

LONGEST_GAP = timedelta(days=1)
LONGEST_GAP_WHILE_PENDING = timedelta(minutes=5)
WATCHED = timedelta(days=30)
"""How long after its last deletion an emptied identity is still looked at."""
SENT = (State.SUBMITTED, *states.CONFIRMED)


def step(identity: Identity, remote: RemoteMemory) -> None:
    began = identity.survey_began_at or clock.now()
    page = remote.list_events(identity.user_id, identity.survey_cursor)
    profiles = remote.profiles(identity.user_id) if page.older is None else []
    with transaction.atomic():
        survey = _Survey(identity, began)
        if identity.survey_began_at is None:
            identity.records.filter(kind=Kind.SESSION).update(unseen_refs=F("event_refs"))
        drift = survey.events(page.hits)
        identity.survey_began_at, identity.survey_cursor = began, page.older
        if page.older is None:
            drift += survey.profile(profiles) + survey.sessions() + survey.unseen()
            identity.survey_began_at, identity.surveyed_at, identity.survey_at = None, began, _next(identity)
        identity.drift += drift
        identity.save(update_fields=["survey_began_at", "survey_cursor", "surveyed_at", "survey_at", "drift"])


def _next(identity: Identity) -> datetime | None:
    """Ever more rarely after the last write, which also catches one that lands late."""
    now = clock.now()
    quiet = now - identity.written_at
    if identity.records.exclude(pending_since=None).exists():
        return now + min(max(quiet / 2, states.INDEXING), LONGEST_GAP_WHILE_PENDING)
    if quiet > WATCHED and not identity.records.exclude(state=State.DELETED).exists():
        return None
    return now + min(max(4 * quiet, states.SETTLING), LONGEST_GAP)


@dataclass(frozen=True)
class _Survey:
    """Each method returns how many differences it found."""

    identity: Identity
    began: datetime

    def events(self, hits: list[Hit]) -> int:
        refs = {ref for hit in hits for ref in (hit.ref, hit.session_id) if ref}
        known = {record.provider_ref: record for record in self._live().filter(provider_ref__in=refs)}
        sessions = [record for record in known.values() if record.unseen_refs]
        seen, right, strays = [], [], []
        for hit in hits:
            record, session = known.get(hit.ref), known.get(hit.session_id)
            if session and (session.event_refs is None or hit.ref in session.event_refs):
                seen.append(session.pk)
                if session.state == State.DELETING and not record:
                    strays.append(hit.ref)
                elif record and (session.event_refs is None or not session.is_wanted):
                    seen.append(record.pk)
            elif record := record or (None if session else self._adopt(hit)):
                seen.append(record.pk)
                if record.digest == sendable.digest(hit.text):
                    right.append(record.pk)
            else:
                strays.append(hit.ref)
        for session in sessions:
            session.unseen_refs = list(set(session.unseen_refs or ()) - refs)
        Record.objects.bulk_update(sessions, ["unseen_refs"])
        return self._judge(seen, right) + note_strays(self.identity, strays)

    def profile(self, hits: list[Hit]) -> int:
        if not hits:
            return 0
        gone = {"path": Record.Path.STRAY, "wanted": Record.Wanted.ABSENT, "sent_at": clock.now()}
        record, is_stray = self.identity.records.get_or_create(kind=Kind.PROFILE, defaults=gone)
        if record.state == State.DELETED:
            return states.redo(self.identity.records.filter(pk=record.pk))
        is_right = any(record.digest == sendable.digest(hit.text) for hit in hits)
        return is_stray + self._judge([record.pk], [record.pk] if is_right else [])

    def sessions(self) -> int:
        read = self._live().filter(kind=Kind.SESSION, state__in=SENT, unseen_refs__isnull=False)
        read = read.filter(event_refs__isnull=False)
        states.confirm(read.filter(unseen_refs=[], state=State.SUBMITTED))
        return states.redo(read.exclude(unseen_refs=[]).filter(self._overdue()))

    def unseen(self) -> int:
        unseen = self._live().exclude(seen_at__gte=self.began)
        states.confirm_deleted(unseen.filter(state=State.DELETING, sent_at__lte=self.began - states.SETTLING))
        # The listing would have shown their last write by now, so they may be sent again.
        self._live().filter(leased_until__lte=self.began).update(leased_until=None)
        # Should a lost event turn up after all, it is a stray.
        return states.redo(unseen.exclude(kind=Kind.SESSION).filter(self._overdue()), provider_ref="")

    def _judge(self, seen: list[UUID], right: list[UUID]) -> int:
        found = self.identity.records.filter(pk__in=seen)
        found.update(seen_at=self.began)
        states.confirm(found.filter(pk__in=right, state=State.SUBMITTED))
        wrong = found.exclude(pk__in=right).exclude(kind=Kind.SESSION)
        return states.redo(wrong.filter(state__in=[*SENT, State.DELETING], sent_at__lte=self.began - states.SETTLING))

    def _adopt(self, hit: Hit) -> Record | None:
        """Adding an event is not idempotent, so one whose answer was lost is known again by its text."""
        unanswered = self._live().filter(kind=Kind.EVENT, provider_ref="", sent_digest=sendable.digest(hit.text))
        if record := unanswered.filter(state=State.WAITING).first():
            record.provider_ref, record.leased_until = hit.ref, None
            if record.digest == record.sent_digest:
                record.state, record.next_try_at = State.SUBMITTED, None
            record.save()
        return record

    def _overdue(self) -> Q:
        return Q(state__in=states.CONFIRMED) | Q(state=State.SUBMITTED, sent_at__lte=self.began - states.LOST)

    def _live(self) -> QuerySet[Record]:
        return self.identity.records.exclude(state=State.DELETED)
