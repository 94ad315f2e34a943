"""What a caregiver, or she herself on her own page, can do to a memory."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from core import audit, clock
from core.access import Scope, refresh_live_calls
from core.errors import Stale
from core.models import SourceKind, Span, Speaker
from core.sources import conversations, overlays
from memory import changes, history, keys, wording
from memory.expiry import place_in_time
from memory.forgetting import DELETED, clear, delete, writing
from memory.models import MAX_CONTENT, Memory, Verdict
from memory.reading import access_memory, readable
from memory.times import find_times

__all__ = ["DELETED", "clear", "confirm", "correct", "delete"]


@transaction.atomic
def confirm(scope: Scope, memory_id: UUID) -> Memory:
    """Whatever disagreed with it gives way."""
    scope = writing(scope)
    memory = access_memory(scope, memory_id)
    _prevail(scope, memory, over=memory)
    if memory.status == Memory.Status.REVIEW:
        memory.status = Memory.Status.ACTIVE
    memory.doubt, memory.provisional = "", False
    memory.confirmed_at, memory.confirmed_by = clock.now(), scope.user
    memory.save()
    changes.note(scope.elder)
    audit.record(scope, "memory.confirmed", memory)
    return memory


@transaction.atomic
def correct(scope: Scope, memory_id: UUID, content: str) -> Memory:
    """The new wording cites what was typed as well as her words. Raises Stale if it was already replaced."""
    scope = writing(scope)
    if readable(scope).filter(pk=memory_id, status=Memory.Status.SUPERSEDED).exists():
        raise Stale
    old = access_memory(scope, memory_id)
    content = _checked(content)
    if content == old.content:
        return confirm(scope, memory_id)
    kept = ("type", "category", "about", "subject", "importance", "said_at")
    new = Memory(
        elder=scope.elder,
        content=content,
        touches_health=old.touches_health or wording.touches_health(content),
        version=old.version + 1,
        replaces=old,
        written_by=str(scope.user)[:60] if scope.user else "",
        authority=Memory.Authority.REPORTED if scope.user else Memory.Authority.HERS,
        confirmed_at=clock.now(),
        confirmed_by=scope.user,
        **{name: getattr(old, name) for name in kept},
    )
    if new.touches_health and not scope.sees_health:
        raise ValidationError({"content": _("This names a health matter, and health memories are off for you.")})
    if not scope.user:
        new.said_at = clock.now()
    _retime(scope, new, old)
    new.save()
    new.spans.set([*old.spans.all(), conversations.note(scope, content) if scope.user else _her_note(scope, content)])
    keys.index([new])
    _prevail(scope, new, over=old)
    changes.note(scope.elder)
    audit.record(scope, "memory.corrected", new)
    return new


def _checked(content: str) -> str:
    content = conversations.storable(content)
    if not 0 < len(content) <= MAX_CONTENT:
        raise ValidationError({"content": _("Write between 1 and %(limit)d characters.") % {"limit": MAX_CONTENT}})
    if overlays.HIDDEN in content or any(find(content) for find in wording.secret_finders):
        raise ValidationError({"content": _("Weilu never remembers passwords, account numbers or ID numbers.")})
    return content


def _retime(scope: Scope, new: Memory, old: Memory) -> None:
    """A time left as she said it counts from when she spoke. One newly written counts from now."""
    now = clock.now().astimezone(scope.elder.zone)
    before, after = ([time.phrase for time in find_times(memory.content, now)] for memory in (old, new))
    if before == after:
        for name in ("time_phrase", "happened_from", "happened_until", "valid_until"):
            setattr(new, name, getattr(old, name))
    else:
        place_in_time(new, "", now, passing=old.valid_until is not None)


def _her_note(scope: Scope, content: str) -> Span:
    conversation = conversations.begin(scope, SourceKind.OBSERVATION)
    turn = conversations.add_turn(conversation, Speaker.ELDER, content, typed=True)
    conversations.end(conversation.pk)
    return conversations.cite(scope, turn, 0, len(content))


def _prevail(scope: Scope, winner: Memory, *, over: Memory) -> None:
    """`over`, and every standing memory that is in dispute with it, become the winner's history."""
    disputed = {over, *history.before(over), *history.after(over)} - {winner}
    losers = [memory for memory in disputed if memory.status in history.STANDING]
    linked = set(winner.verdicts.values_list("earlier", flat=True))
    for loser in losers:
        # A challenge that failed is history too, and history has no loops.
        loser.verdicts.filter(earlier__in=[winner, over]).delete()
        if loser.replaces_id in (winner.pk, over.pk):
            loser.replaces = None
        loser.status, loser.doubt, loser.provisional = Memory.Status.SUPERSEDED, "", False
        loser.save()
        if loser.pk not in linked:
            reason = Verdict.Reason.EDITED if loser == over else Verdict.Reason.OUTRANKED
            Verdict.objects.create(
                elder=scope.elder, memory=winner, earlier=loser, kind=Verdict.Kind.CONTRADICTION, reason=reason
            )
    if losers:
        refresh_live_calls(scope.elder)
