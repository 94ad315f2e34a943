"""Which dead letters no longer matter, which would pass if tried again, and which need someone."""

from typing import Any, TypeVar

from django.db import models
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When
from django.utils.translation import pgettext_lazy

from companion.calling import intake
from companion.summaries import unextracted
from core.models import Conversation, Job

J = TypeVar("J", bound=Job)


class Fault(models.TextChoices):
    REAL = "real", pgettext_lazy("dead letter", "Real")
    TRANSIENT = "transient", pgettext_lazy("dead letter", "Transient")
    STALE = "stale", pgettext_lazy("dead letter", "Stale")


def classed(jobs: QuerySet[J]) -> QuerySet[Any]:
    """The dead ones, each with its `fault`. It is worked out on reading, since a letter goes stale by others' work."""
    done_since = Job.objects.filter(kind=OuterRef("kind"), state=Job.State.DONE, created_at__gt=OuterRef("created_at"))
    still_unread = unextracted(Conversation.objects.filter(pk=OuterRef("target_id")))
    stale = Case(
        When(kind=intake.EXTRACT, then=~Exists(still_unread)),
        When(target_id=None, then=Exists(done_since.filter(elder=OuterRef("elder"), target_id=None))),
        default=Exists(done_since.filter(target_id=OuterRef("target_id"))),
    )
    fault = Case(
        When(stale, then=Value(Fault.STALE.value)),
        When(Q(transient=True), then=Value(Fault.TRANSIENT.value)),
        default=Value(Fault.REAL.value),
    )
    return jobs.filter(state=Job.State.DEAD).annotate(fault=fault)


def close_stale(jobs: QuerySet[J]) -> int:
    stale = classed(jobs).filter(fault=Fault.STALE)
    return Job.objects.filter(pk__in=stale.values("pk"), state=Job.State.DEAD).update(state=Job.State.DONE)
