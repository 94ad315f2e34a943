"""The book: its arrangement, and the edition that a worker makes from it."""

from uuid import UUID

from django.http import FileResponse, HttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.access import Purpose, Scope, access_elder
from core.api.base import ApiView, operation
from core.api.shapes import Body, Shape
from core.errors import NotFound
from core.media import photos
from core.models import Elder
from stories.books import arranging, editions, errors, holdings, models, serving
from stories.books.plan import plan

POSITION = "From 1, among what is printed."
STAGES = ", ".join(stage for stage, _label in models.STAGES)


class BookStory(Shape):
    id = serializers.UUIDField(source="thread.pk")
    title = serializers.CharField(source="thread.title")
    revision = serializers.IntegerField(source="revision.number", help_text="The one that is pinned.")
    newest_confirmed = serializers.IntegerField(source="newest.number")
    polished = serializers.BooleanField(source="is_polished")


class BookChapter(Shape):
    stage = serializers.CharField(source="chapter.stage", help_text=STAGES)
    title = serializers.CharField()
    stories = BookStory(many=True)


class Book(Shape):
    title = serializers.CharField()
    subtitle = serializers.CharField(source="book.subtitle")
    dedication = serializers.CharField(source="book.dedication")
    script = serializers.ChoiceField(Elder.Script.choices)
    cover_id = serializers.UUIDField(source="book.cover_id", allow_null=True)
    with_album = serializers.BooleanField(source="book.with_album")
    chapters = BookChapter(many=True)
    left_out = BookStory(many=True)
    unconfirmed = serializers.IntegerField(help_text="How many stories stay out because no one has confirmed them.")


class BookChange(Body):
    title = serializers.CharField(max_length=models.MAX_TITLE, allow_blank=True, required=False)
    subtitle = serializers.CharField(max_length=models.MAX_TITLE, allow_blank=True, required=False)
    dedication = serializers.CharField(max_length=models.MAX_DEDICATION, allow_blank=True, required=False)
    script = serializers.ChoiceField(Elder.Script.choices, required=False)
    cover_id = serializers.UUIDField(allow_null=True, required=False, help_text="A photo of her album.")
    with_album = serializers.BooleanField(required=False, help_text="Print the photos that belong to no story.")


class BookChapterChange(Body):
    title = serializers.CharField(max_length=models.MAX_TITLE, allow_blank=True, required=False)
    position = serializers.IntegerField(min_value=1, max_value=10_000, required=False, help_text=POSITION)


class BookStoryChange(Body):
    stage = serializers.CharField(required=False, help_text=f"The chapter to move it to: {STAGES}.")
    position = serializers.IntegerField(min_value=1, max_value=10_000, required=False, help_text=POSITION)
    left_out = serializers.BooleanField(required=False)
    polished = serializers.BooleanField(required=False, help_text="Print the AI's wording, labelled, if it has one.")
    revision = serializers.IntegerField(
        min_value=1, max_value=10**6, required=False, help_text="A confirmed one, to pin."
    )


class NewEdition(Body):
    large_print = serializers.BooleanField(default=False)


class Edition(Shape):
    id = serializers.UUIDField()
    created_at = serializers.DateTimeField()
    state = serializers.CharField(help_text=", ".join(models.Edition.State.values))
    percent = serializers.IntegerField()
    large_print = serializers.BooleanField()
    page_count = serializers.IntegerField()
    preview_pages = serializers.IntegerField(source="previews.count")
    outdated = serializers.SerializerMethodField(help_text="Making it again would give another book.")
    failure = serializers.SerializerMethodField(help_text="Why it failed, for people.")

    def get_outdated(self, edition: models.Edition) -> bool:
        scope = self.context["scope"]
        return edition.is_ready and edition.fingerprint != holdings.fingerprint(scope, plan(scope))

    def get_failure(self, edition: models.Edition) -> str:
        return errors.explain(edition.fault, edition.character, edition.place) if edition.fault else ""


class BookApiView(ApiView):
    def reader(self, elder_id: UUID) -> Scope:
        return access_elder(self.user, elder_id, Purpose.VIEW)

    def maker(self, elder_id: UUID) -> Scope:
        return arranging.as_maker(self.reader(elder_id))

    def book(self, elder_id: UUID) -> Response:
        return Response(Book(plan(self.reader(elder_id))).data)


class BookView(BookApiView):
    @operation("book", "read_book", returns=Book)
    def get(self, request: Request, elder_id: UUID) -> Response:
        """What the book would hold if it were made now."""
        return self.book(elder_id)

    @operation("book", "update_book", body=BookChange, returns=Book)
    def patch(self, request: Request, elder_id: UUID) -> Response:
        arranging.describe(self.maker(elder_id), **self.body(BookChange))
        return self.book(elder_id)


class ChapterView(BookApiView):
    @operation("book", "update_book_chapter", body=BookChapterChange, returns=Book)
    def patch(self, request: Request, elder_id: UUID, stage: str) -> Response:
        arranging.change_chapter(self.maker(elder_id), stage, **self.body(BookChapterChange))
        return self.book(elder_id)


class StoryView(BookApiView):
    @operation("book", "update_book_story", body=BookStoryChange, returns=Book)
    def patch(self, request: Request, elder_id: UUID, thread_id: UUID) -> Response:
        arranging.change_story(self.maker(elder_id), thread_id, **self.body(BookStoryChange))
        return self.book(elder_id)


class EditionView(BookApiView):
    @operation("book", "read_book_edition", returns=Edition)
    def get(self, request: Request, elder_id: UUID) -> Response:
        """404 until the book is first asked for."""
        scope = self.reader(elder_id)
        if edition := editions.current(scope):
            return Response(Edition(edition, context={"scope": scope}).data)
        raise NotFound

    @operation("book", "make_book", body=NewEdition, returns=Edition, status=202)
    def post(self, request: Request, elder_id: UUID) -> Response:
        """A worker makes all three files, which replace the last. Read the edition until its state is `ready`."""
        scope = self.maker(elder_id)
        return Response(Edition(editions.request(scope, **self.body(NewEdition)), context={"scope": scope}).data, 202)


class FileView(BookApiView):
    @operation("book", "download_book", returns=OpenApiTypes.BINARY)
    def get(self, request: Request, elder_id: UUID, file_format: str) -> FileResponse:
        """As `pdf`, `epub` or `docx`. 404 unless the edition is ready."""
        return serving.respond(request._request, self.reader(elder_id), file_format)


class PageView(BookApiView):
    @operation("book", "read_book_page", returns=OpenApiTypes.BINARY)
    def get(self, request: Request, elder_id: UUID, number: int) -> HttpResponse:
        """A JPEG, for pages 1 to `preview_pages`."""
        return photos.respond(editions.preview(self.reader(elder_id), number))
