"""Reading and reviewing stories. A thread's ETag is its version, which every write must name."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils.http import parse_etags
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from core.access import Purpose, Scope, access_elder, access_owner_of
from core.api.base import ApiView, operation
from core.api.errors import Refusal, stale
from core.errors import Stale
from stories import reading, review
from stories.api import shapes
from stories.life.timeline import timeline
from stories.models import StoryThread
from stories.prose import polish
from stories.threads import arranging

DETAIL = shapes.StoryThreadDetail
ETAG = OpenApiParameter("ETag", str, "header", description="Send it back as If-Match.", response=[200, 201])
IF_MATCH = OpenApiParameter(
    "If-Match", str, "header", required=True, description="The ETag that you read, quotes included. 412 if it is old."
)


class ThreadsView(ApiView):
    @operation("stories", "list_story_threads", returns=shapes.StoryThread(many=True), parameters=[shapes.StoryFilter])
    def get(self, request: Request, elder_id: UUID) -> Response:
        """The most recently discussed first, the rejected too."""
        scope = access_elder(self.user, elder_id, Purpose.VIEW)
        page = self.page(reading.threads(scope).filter(**self.query(shapes.StoryFilter)))
        return self.paged(shapes.StoryThread, page, **_listed(scope, page))


class TimelineView(ApiView):
    @operation("stories", "read_timeline", returns=shapes.Timeline)
    def get(self, request: Request, elder_id: UUID) -> Response:
        return Response(shapes.Timeline(timeline(access_elder(self.user, elder_id, Purpose.VIEW))).data)


class ThreadView(ApiView):
    @operation("stories", "read_story_thread", returns=DETAIL, parameters=[ETAG])
    def get(self, request: Request, thread_id: UUID) -> Response:
        scope = access_owner_of(self.user, StoryThread, thread_id, Purpose.VIEW)
        return _shown(scope, reading.access_thread(scope, thread_id))

    @operation("stories", "update_story_thread", body=shapes.ThreadChange, returns=DETAIL, parameters=[IF_MATCH, ETAG])
    def patch(self, request: Request, thread_id: UUID) -> Response:
        """Retitles, pauses, closes or reopens it. `reason` is required, and so is one other field."""
        scope = access_owner_of(self.user, StoryThread, thread_id, Purpose.EDIT)
        with _if_match(request, scope, thread_id) as version:
            return _shown(scope, review.update(scope, thread_id, version=version, **self.body(shapes.ThreadChange)))


class MergeView(ApiView):
    @operation("stories", "merge_stories", body=shapes.Merge, returns=DETAIL, parameters=[IF_MATCH, ETAG])
    def post(self, request: Request, thread_id: UUID) -> Response:
        scope = access_owner_of(self.user, StoryThread, thread_id, Purpose.EDIT)
        with _if_match(request, scope, thread_id) as version:
            return _shown(scope, arranging.merge(scope, thread_id, version=version, **self.body(shapes.Merge)))


class SplitView(ApiView):
    @operation("stories", "split_story", body=shapes.Split, returns=DETAIL, status=201, parameters=[IF_MATCH, ETAG])
    def post(self, request: Request, thread_id: UUID) -> Response:
        """Moves these sentences to a new story, which it returns."""
        scope = access_owner_of(self.user, StoryThread, thread_id, Purpose.EDIT)
        with _if_match(request, scope, thread_id) as version:
            return _shown(scope, arranging.split(scope, thread_id, version=version, **self.body(shapes.Split)), 201)


class PolishView(ApiView):
    @operation("stories", "polish_story", returns=DETAIL, status=202, parameters=[IF_MATCH])
    def post(self, request: Request, thread_id: UUID) -> Response:
        """Queues a language model's wording, which appears as `ai_written`."""
        scope = access_owner_of(self.user, StoryThread, thread_id, Purpose.EDIT)
        with _if_match(request, scope, thread_id) as version:
            return _shown(scope, polish.request(scope, thread_id, version=version), 202)


class RevisionsView(ApiView):
    @operation("stories", "list_story_revisions", returns=shapes.StoryRevision(many=True))
    def get(self, request: Request, thread_id: UUID) -> Response:
        """Newest first."""
        scope = access_owner_of(self.user, StoryThread, thread_id, Purpose.VIEW)
        return self.listing(shapes.StoryRevision, reading.revisions(reading.access_thread(scope, thread_id)))

    @operation(
        "stories", "revise_story", body=shapes.NewRevision, returns=DETAIL, status=201, parameters=[IF_MATCH, ETAG]
    )
    def post(self, request: Request, thread_id: UUID) -> Response:
        """Adds a draft and keeps the earlier revisions. A changed or added sentence carries the caller's name."""
        scope = access_owner_of(self.user, StoryThread, thread_id, Purpose.EDIT)
        with _if_match(request, scope, thread_id) as version:
            body = self.body(shapes.NewRevision)
            sentences = [review.Wording(**sentence) for sentence in body["sentences"]]
            thread = review.revise(scope, thread_id, version=version, title=body["title"], sentences=sentences)
        return _shown(scope, thread, 201)


class RevisionView(ApiView):
    @operation("stories", "read_story_revision", returns=shapes.StoryRevisionDetail)
    def get(self, request: Request, thread_id: UUID, number: int) -> Response:
        scope = access_owner_of(self.user, StoryThread, thread_id, Purpose.VIEW)
        revision = get_object_or_404(reading.revisions(reading.access_thread(scope, thread_id)), number=number)
        return Response(shapes.StoryRevisionDetail(revision, context={"scope": scope}).data)


class ConfirmView(ApiView):
    @operation("stories", "confirm_story", returns=DETAIL, parameters=[IF_MATCH, ETAG])
    def post(self, request: Request, thread_id: UUID) -> Response:
        scope = access_owner_of(self.user, StoryThread, thread_id, Purpose.EDIT)
        with _if_match(request, scope, thread_id) as version:
            return _shown(scope, review.confirm(scope, thread_id, version=version))


class RejectView(ApiView):
    @operation("stories", "reject_story", returns=DETAIL, parameters=[IF_MATCH, ETAG])
    def post(self, request: Request, thread_id: UUID) -> Response:
        """Puts the story aside until it is confirmed or revised. If its status is `proposed`, only the proposal."""
        scope = access_owner_of(self.user, StoryThread, thread_id, Purpose.EDIT)
        with _if_match(request, scope, thread_id) as version:
            return _shown(scope, review.reject(scope, thread_id, version=version))


@contextmanager
def _if_match(request: Request, scope: Scope, thread_id: UUID) -> Iterator[int]:
    """Yields the version that the caller saw, for the service to check again under its lock."""
    thread = reading.access_thread(scope, thread_id)
    # A compressing proxy weakens an ETag on its way out. "*" would approve words that the caller has not read.
    seen = {tag.removeprefix("W/") for tag in parse_etags(request.headers.get("If-Match", ""))} - {"*"}
    if not seen:
        raise Refusal(428, "precondition_required", _("Send the story's ETag, with its quotes, as If-Match."))
    if _etag(thread) not in seen:
        raise stale(412)
    try:
        yield thread.version
    except Stale:
        raise stale(412) from None


def _etag(thread: StoryThread) -> str:
    return f'"{thread.version}"'


def _listed(scope: Scope, threads: list[StoryThread]) -> dict[str, object]:
    return {"texts": reading.texts(scope, threads), "counts": reading.conversation_counts(scope, threads)}


def _shown(scope: Scope, thread: StoryThread, status: int = 200) -> Response:
    context = {"scope": scope, "sentences": list(reading.sentences(scope, thread.latest_id))} | _listed(scope, [thread])
    return Response(DETAIL(thread, context=context).data, status, headers={"ETag": _etag(thread)})
