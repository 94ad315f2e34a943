"""Which stories a viewer has."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar
from uuid import UUID

from django.db.models import Count, Q, QuerySet

from core.access import Scope
from core.errors import NotFound
from core.models import Derived, Speaker, Turn
from core.sources.overlays import SPAN_DETAILS
from stories.models import PolishedSentence, StoryElement, StoryRevision, StorySentence, StoryThread

S = TypeVar("S", bound=Derived)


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


def current(thread: StoryThread, newest_first: Sequence[StoryRevision]) -> StoryRevision:
    """While new material is proposed, the story stands as a person last left it."""
    latest = next(revision for revision in newest_first if revision.pk == thread.latest_id)
    settled = (revision for revision in newest_first if revision.is_settled)
    return next(settled, latest) if latest.status == StoryRevision.Status.PROPOSED else latest


def sentences(scope: Scope, revision_id: UUID | None) -> QuerySet[StorySentence]:
    return readable(scope, StorySentence).filter(revision_id=revision_id).prefetch_related(SPAN_DETAILS)


def polished(scope: Scope, revision_id: UUID | None) -> QuerySet[PolishedSentence]:
    return readable(scope, PolishedSentence).filter(revision_id=revision_id).prefetch_related(SPAN_DETAILS)


def elements(scope: Scope, thread: StoryThread) -> QuerySet[StoryElement]:
    return scope.rows(StoryElement).filter(thread=thread).order_by("created_at").prefetch_related("spans")


def sentence_texts(scope: Scope, wanted: Iterable[StoryThread]) -> dict[UUID, list[str]]:
    """The latest wording of each thread, by its id, in one query."""
    threads = list(wanted)
    parts: dict[UUID | None, list[str]] = defaultdict(list)
    rows = readable(scope, StorySentence).filter(revision__in=[thread.latest_id for thread in threads])
    for revision_id, text in rows.values_list("revision_id", "text"):
        parts[revision_id].append(text)
    return {thread.pk: parts[thread.latest_id] for thread in threads}


def texts(scope: Scope, wanted: Iterable[StoryThread]) -> dict[UUID, str]:
    gap = " " if scope.elder.language == "en" else ""
    return {pk: gap.join(parts) for pk, parts in sentence_texts(scope, wanted).items()}


def conversation_counts(scope: Scope, wanted: Iterable[StoryThread]) -> dict[UUID, int]:
    """How many of her conversations each thread cites, by its id, in one query."""
    rows = readable(scope, StorySentence).filter(revision__in=[thread.latest_id for thread in wanted])
    hers = Count("spans__turn__conversation", distinct=True, filter=Q(spans__turn__speaker=Speaker.ELDER))
    return dict(rows.order_by().values_list("revision__thread").annotate(conversations=hers))


def withheld_turns(scope: Scope) -> QuerySet[Turn]:
    """Those in which she told a story that she withholds."""
    return Turn.objects.filter(pk__in=_withheld(scope).values("latest__sentences__spans__turn"))


def _withheld(scope: Scope) -> QuerySet[StoryThread]:
    return StoryThread.objects.filter(elder=scope.elder, her_word=StoryThread.HerWord.WITHHELD)


def readable(scope: Scope, model: type[S]) -> QuerySet[S]:
    """A withheld story's sentences may also stand in an old revision of the story that it was split from."""
    if scope.user is None:
        return scope.rows(model)
    return _without(scope.rows(model), span__in=_withheld(scope).values("latest__sentences__spans"))


def apart_from_withheld(scope: Scope, rows: QuerySet[S]) -> QuerySet[S]:
    """Less those that cite a turn in which she told a story that she withholds."""
    return _without(rows, span__turn__in=_withheld(scope).values("latest__sentences__spans__turn"))


def _without(rows: QuerySet[S], **cited: object) -> QuerySet[S]:
    """PostgreSQL runs a NOT IN once. `exclude(spans__in=…)` is a NOT EXISTS, which it runs for every row."""
    links = rows.model.spans.through._default_manager.filter(**cited)
    return rows.exclude(pk__in=links.values(f"{rows.model._meta.model_name}_id"))
