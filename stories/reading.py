"""Which stories a viewer has."""

from collections import defaultdict
from collections.abc import Iterable
from uuid import UUID

from django.db.models import QuerySet

from core.access import Scope
from core.errors import NotFound
from core.models import Turn
from core.overlays import SPAN_DETAILS
from stories.models import StoryElement, StoryRevision, StorySentence, StoryThread


def threads(scope: Scope) -> QuerySet[StoryThread]:
    """The rejected too, newest first. For her family, one that she withholds does not exist."""
    found = scope.rows(StoryThread).select_related("latest").order_by("-last_discussed_at", "pk")
    return found.exclude(her_word=StoryThread.HerWord.WITHHELD) if scope.user else found


def standing(scope: Scope) -> QuerySet[StoryThread]:
    return threads(scope).exclude(latest__status=StoryRevision.Status.REJECTED)


def access_thread(scope: Scope, thread_id: UUID) -> StoryThread:
    if thread := threads(scope).filter(pk=thread_id).first():
        return thread
    raise NotFound


def revisions(thread: StoryThread) -> QuerySet[StoryRevision]:
    return thread.revisions.select_related("reviewed_by").order_by("-number")


def sentences(scope: Scope, revision_id: UUID | None) -> QuerySet[StorySentence]:
    return scope.rows(StorySentence).filter(revision_id=revision_id).prefetch_related(SPAN_DETAILS)


def elements(scope: Scope, thread: StoryThread) -> QuerySet[StoryElement]:
    return scope.rows(StoryElement).filter(thread=thread).order_by("created_at")


def texts(scope: Scope, wanted: Iterable[StoryThread]) -> dict[UUID, str]:
    """The latest wording of each thread, by its id, in one query."""
    thread_ids = {thread.latest_id: thread.pk for thread in wanted}
    parts: dict[UUID, list[str]] = defaultdict(list)
    rows = scope.rows(StorySentence).filter(revision__in=list(thread_ids))
    for revision_id, text in rows.values_list("revision_id", "text"):
        parts[revision_id].append(text)
    gap = " " if scope.elder.language == "en" else ""
    return {pk: gap.join(parts[revision_id]) if revision_id else "" for revision_id, pk in thread_ids.items()}


def withheld_turns(scope: Scope) -> QuerySet[Turn]:
    """Those in which she told a story that she withholds."""
    withheld = StorySentence.objects.filter(elder=scope.elder, revision__thread__her_word=StoryThread.HerWord.WITHHELD)
    return Turn.objects.filter(pk__in=withheld.values("spans__turn"))
