"""Asking for a language model's smoother wording of a story. `companion.narrative.polishing` writes it."""

from typing import Literal
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from core import audit
from core.access import Purpose, Scope, locked
from core.models import Job
from core.work import jobs
from providers import registry
from stories import review
from stories.models import StoryThread

POLISH = "story.polish"
Progress = Literal["", "waiting", "failed", "finished"]


def is_offered(scope: Scope) -> bool:
    return scope.may_spend and registry.chat() is not None


def request(scope: Scope, thread_id: UUID, *, version: int) -> StoryThread:
    offered = is_offered(scope)
    with transaction.atomic():
        scope = locked(scope, Purpose.EDIT)
        thread = review.as_seen(scope, thread_id, version)
        if not offered:
            raise ValidationError(_("Polishing needs a language model, and consent to using outside AI services."))
        if progress(thread) != "waiting":
            jobs.enqueue(POLISH, scope.elder, thread.latest_id)
            audit.record(scope, "story.polished", thread)
    return thread


def progress(thread: StoryThread) -> Progress:
    """Of the last request for its latest revision."""
    asked = Job.objects.filter(elder=thread.elder_id, kind=POLISH, target_id=thread.latest_id)
    states = set(asked.values_list("state", flat=True))
    if Job.State.WAITING in states:
        return "waiting"
    return "finished" if Job.State.DONE in states else "failed" if states else ""
