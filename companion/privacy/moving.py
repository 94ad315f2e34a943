"""Moving a call that was filed under the wrong person."""

from uuid import UUID, uuid4

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from companion.calling import intake
from companion.privacy import hearing, wishes
from companion.privacy.models import Wish
from companion.privacy.requests import find_request
from companion.safety.models import Alert
from core import audit
from core.access import COMPANION, Purpose, Scope, access_elder, accesses, locked, refresh_live_calls
from core.custody import ledger
from core.errors import Forbidden, NotFound
from core.models import Conversation, Elder, Mark, Role, SourceKind, Speaker, Turn
from core.notifications.models import Delivery
from core.sources import conversations, overlays, recordings, retraction
from core.work import jobs
from memory import changes


def may_move(scope: Scope) -> bool:
    return scope.may_care and (scope.may_manage or scope.is_staff)


def movable(scope: Scope) -> QuerySet[Conversation]:
    """Newest first. Show only when each was and how long: care staff read no words."""
    if not may_move(scope):
        raise Forbidden
    hers = Conversation.objects.filter(elder=scope.elder, generation__gt=0).exclude(kind=SourceKind.OBSERVATION)
    return hers.order_by("-created_at")


def access_movable(scope: Scope, conversation_id: UUID) -> Conversation:
    if conversation := movable(scope).filter(pk=conversation_id).first():
        return conversation
    raise NotFound


def destinations(scope: Scope) -> QuerySet[Elder]:
    assert scope.user
    others = Elder.objects.filter(accesses__in=accesses(scope.user).filter(role__in=[Role.OWNER, Role.STAFF]))
    others = others.filter(organisation=scope.elder.organisation_id).exclude(presence=Elder.Presence.DECEASED)
    return others.exclude(pk=scope.elder.pk).order_by("name")


@transaction.atomic
def move_conversation(scope: Scope, conversation_id: UUID, to: Scope) -> Conversation:
    """Her turns are copied and the original is deleted, so that no row of one elder's can point into the other's."""
    # In one order, so that two opposite moves cannot wait on each other.
    fresh = {each.elder.pk: locked(each, Purpose.CARE) for each in sorted((scope, to), key=lambda s: s.elder.pk)}
    scope, to = fresh[scope.elder.pk], fresh[to.elder.pk]
    old = access_movable(scope, conversation_id)
    _check(scope, to)
    theirs = access_elder(COMPANION, to.elder.pk, Purpose.EXTRACT)
    new = _copy(old, theirs)
    _withdraw(scope, old)
    intake.finish(new)
    audit.record(scope, "conversation.moved_out")
    audit.record(to, "conversation.moved_in", new)
    return new


def _check(scope: Scope, to: Scope) -> None:
    if not may_move(to):
        raise Forbidden
    if not destinations(scope).filter(pk=to.elder.pk).exists():
        raise ValidationError(_("Choose someone else in the same household or care home."))
    if not to.keeps_words:
        raise ValidationError(_("They have not agreed to conversations being kept, so the call cannot move to them."))
    if to.sees_words and not scope.sees_words:
        raise ValidationError(_("You may not read this call where it is, so you cannot move it to where you could."))


def _copy(old: Conversation, to: Scope) -> Conversation:
    """Weilu's replies stay behind: they were made from the other person's memories and reminders."""
    new = Conversation.objects.create(
        elder=to.elder,
        kind=old.kind,
        device_id=old.device_id,
        created_at=old.created_at,
        last_turn_at=old.last_turn_at,
        generation=old.generation,
    )
    if to.hears_voice:
        old.recordings.update(conversation=new)
    copied: dict[UUID, Wish] = {}
    for original in old.turns.exclude(speaker=Speaker.COMPANION).prefetch_related("marks"):
        turn = Turn.objects.get(pk=original.pk)
        turn.pk, turn.conversation = uuid4(), new
        turn.recording_id = original.recording_id if to.hears_voice else None
        turn.save(force_insert=True)
        _copy_marks(original, turn, to, copied)
        _carry_alerts(original, turn, to)
        request = find_request(overlays.masked(turn))
        was_undone = request and request.hides and not Wish.objects.filter(asked_in=original).exists()
        if turn.speaker == Speaker.ELDER and not was_undone:
            # What she asked in this call, and what she has sealed before, now bear on each other.
            hearing.hear(to, turn)
    return new


def _copy_marks(original: Turn, turn: Turn, to: Scope, copied: dict[UUID, Wish]) -> None:
    """A mended name was the other family's spelling."""
    for mark in original.marks.all():
        if mark.kind == Mark.Kind.MENDED:
            continue
        copy = Mark.objects.create(turn=turn, start=mark.start, end=mark.end, kind=mark.kind)
        for wish in Wish.objects.filter(marks=mark):
            if wish.pk not in copied:
                copied[wish.pk] = wishes.make(to, wish.kind, turn)
                jobs.enqueue(wishes.SETTLE, to.elder, copied[wish.pk].pk, run_after=wish.undo_until)
            copied[wish.pk].marks.add(copy)


def _carry_alerts(original: Turn, turn: Turn, to: Scope) -> None:
    for alert in Alert.objects.filter(notice__span__turn=original).select_related("notice__span"):
        notice, span = alert.notice, alert.notice.span
        assert span
        notice.elder, notice.span = to.elder, conversations.cite(to, turn, span.start, span.end)
        notice.save(update_fields=["elder", "span"])
        Alert.objects.filter(pk=alert.pk).update(elder=to.elder)
        if not notice.confidential:
            # They name the wrong person and her contacts. No caregiver may stop a safeguarding message.
            Delivery.objects.filter(notice=notice).delete()


def _withdraw(scope: Scope, old: Conversation) -> None:
    passages = [wishes.whole(turn) for turn in old.turns.all()]
    repeated = [echo for echo in retraction.echoes(passages) if echo.turn.conversation_id != old.pk]
    ledger.record("conversation", scope.elder, conversation=old.pk)
    retraction.hide(scope, repeated, Mark.Kind.RETRACTED)
    retraction.erase_passages(scope.elder, repeated)
    retraction.uproot(scope.elder, passages)
    recordings.delete(old.recordings.all())
    old.delete()
    refresh_live_calls(scope.elder)
    changes.note(scope.elder)
