"""Observations' part in export, erasure and retraction, and deleting one."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from core import audit
from core.access import Purpose, Scope, locked
from core.custody import ledger
from core.errors import Forbidden
from core.media import photos
from core.models import Conversation, Elder, Mark, Span
from core.sources.retraction import Passage, retract
from memory import changes
from memory.graph import linking
from memory.observations import reading
from memory.observations.models import Interest, Observation

EXPORTED = ("id", "kind", "text", "seen", "observed_at", "author_name", "verdict", "subject")


def export(scope: Scope) -> dict[str, Any]:
    return {"observations": list(reading.readable(scope).values(*EXPORTED))}


def erase(elder: Elder) -> None:
    _delete(elder, Observation.objects.all())


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    """When only a memory made from it is deleted, a note stays as its writer left it, and counts for nothing more."""
    citing = Observation.objects.filter(elder=elder, spans__in=retracted)
    _delete(elder, citing.filter(Q(turn=None) | Q(turn__marks__kind=Mark.Kind.RETRACTED)))
    if citing.exclude(interest=None).update(verdict=Observation.Verdict.NOISE, interest=None, subject=""):
        Interest.objects.filter(elder=elder, observations=None).delete()


def may_remove(scope: Scope, observation: Observation) -> bool:
    return scope.may_edit or (scope.may_care and scope.user is not None and observation.author_id == scope.user.pk)


@transaction.atomic
def remove(scope: Scope, observation_id: UUID) -> None:
    """Whatever was made from it goes too. Words that she replayed stay."""
    scope = locked(scope, Purpose.CARE)
    observation = reading.access_observation(scope, observation_id)
    if not may_remove(scope, observation):
        raise Forbidden
    audit.record(scope, "observation.deleted", observation)
    discard(scope, observation)


def discard(scope: Scope, observation: Observation) -> None:
    """Call it under her lock."""
    ledger.record("observation", scope.elder, observation=observation.pk)
    if turn := observation.turn:
        retract(scope, [Passage(turn, 0, len(turn.text))], erase=False)
    _delete(scope.elder, Observation.objects.filter(pk=observation.pk))
    if turn:
        Conversation.objects.filter(pk=turn.conversation_id).delete()
    changes.note(scope.elder)


def _delete(elder: Elder, doomed: QuerySet[Observation]) -> None:
    doomed = doomed.filter(elder=elder)
    photos.discard(doomed.values_list("photo", flat=True))
    if doomed.delete()[0]:
        Interest.objects.filter(elder=elder, observations=None).delete()
        linking.prune(elder)
