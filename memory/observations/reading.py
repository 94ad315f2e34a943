"""Which observations a viewer has."""

from uuid import UUID

from django.db.models import Q, QuerySet

from core.access import Scope
from core.errors import NotFound
from memory.observations.models import Observation


def readable(scope: Scope) -> QuerySet[Observation]:
    """Notes and photos are not her words, so care staff read them. Writers read their own, health or not."""
    observations = scope.rows(Observation)
    if scope.is_staff and scope.keeps_words:
        observations = Observation.objects.filter(elder=scope.elder).exclude(kind=Observation.Kind.REPLAY)
        observations = observations.exclude(turn__marks__kind__in=["sealed", "retracted"])
    if not scope.sees_health:
        own = Q(author=scope.user) if scope.user else Q()
        observations = observations.filter(Q(touches_health=False) | own)
    return observations.order_by("-observed_at", "-created_at")


def access_observation(scope: Scope, observation_id: UUID) -> Observation:
    if observation := readable(scope).filter(pk=observation_id).first():
        return observation
    raise NotFound
