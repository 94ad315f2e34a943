"""The family archive in the API."""

from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from core.access import Purpose, access_elder, access_owner_of
from core.api.base import ApiView, operation
from core.api.parsing import JsonObjectParser
from core.api.shapes import Body, Person, Shape
from core.media import photos
from stories import reading
from stories.family import additions, events, gathering, models, sharing
from stories.models import StoryThread


class FamilySentence(Shape):
    text = serializers.CharField()
    written_by = serializers.CharField(help_text="Set when a caregiver, not the teller, chose these words.")


class FamilyPassage(Shape):
    thread_id = serializers.UUIDField(source="story.thread.pk")
    title = serializers.CharField(source="story.thread.title")
    teller = Person(source="story.teller")
    sentences = FamilySentence(many=True, source="story.sentences")
    time = serializers.CharField(help_text="The teller's own phrase, or empty.")
    period = serializers.CharField(help_text="A decade such as 1940, a stage of the teller's life, or undated.")
    is_reckoned = serializers.BooleanField(help_text="Weilu worked the decade out. The teller did not name it.")
    event = serializers.CharField(help_text=f"Empty, or one of {', '.join(events.LABELS)}.")
    additions = serializers.IntegerField()


class PassageFilter(Shape):
    period = serializers.CharField(required=False)
    event = serializers.CharField(required=False)


class StoryAddition(Shape):
    id = serializers.UUIDField()
    thread_id = serializers.UUIDField()
    kind = serializers.CharField(help_text="comment, differently or photo.")
    text = serializers.CharField(help_text="The author's words, never the teller's.")
    has_photo = serializers.BooleanField(source="photo.name")
    author_name = serializers.CharField()
    created_at = serializers.DateTimeField()


class NewStoryAddition(Body):
    kind = serializers.RegexField(f"^({'|'.join(models.Addition.Kind.values)})$", default="comment")
    text = serializers.CharField(max_length=models.MAX_TEXT, required=False, allow_blank=True)
    photo = serializers.FileField(required=False, help_text="As multipart/form-data.")

    def validate_photo(self, upload: Any) -> photos.Photo:
        try:
            return additions.picture_in(upload)
        except ValidationError as refusal:
            raise serializers.ValidationError(refusal.messages) from None


class NewFamilyMember(Body):
    subject_id = serializers.UUIDField()


class FamilyView(ApiView):
    @operation("family", "list_family_members", returns=Person(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        """The elders of her family to whom the caller has access."""
        tellers = sharing.tellers(access_elder(self.user, elder_id, Purpose.VIEW))
        return self.listing(Person, [teller.elder for teller in tellers])

    @operation("family", "add_family_member", body=NewFamilyMember)
    def post(self, request: Request, elder_id: UUID) -> Response:
        """The caller must be the main caregiver of both. It gives no one access to either."""
        scope = access_elder(self.user, elder_id, Purpose.MANAGE)
        sharing.join(scope, self.body(NewFamilyMember)["subject_id"])
        return Response(status=204)

    @operation("family", "leave_family")
    def delete(self, request: Request, elder_id: UUID) -> Response:
        """Takes her out of the family. Nothing of hers is deleted."""
        sharing.leave(access_elder(self.user, elder_id, Purpose.MANAGE))
        return Response(status=204)


class PassagesView(ApiView):
    @operation("family", "list_family_stories", returns=FamilyPassage(many=True), parameters=[PassageFilter])
    def get(self, request: Request, elder_id: UUID) -> Response:
        """Confirmed and shared stories of all whom the caller may read in her family, earliest first."""
        found = gathering.passages(sharing.tellers(access_elder(self.user, elder_id, Purpose.VIEW)))
        wanted = self.query(PassageFilter).items()
        return self.listing(FamilyPassage, [one for one in found if all(getattr(one, k) == v for k, v in wanted)])


class AdditionsView(ApiView):
    parser_classes = (JsonObjectParser, MultiPartParser)

    @operation("family", "list_story_additions", returns=StoryAddition(many=True))
    def get(self, request: Request, thread_id: UUID) -> Response:
        """Empty while the story is not in the family archive."""
        scope = access_owner_of(self.user, StoryThread, thread_id, Purpose.VIEW)
        reading.access_thread(scope, thread_id)
        return self.listing(StoryAddition, additions.beside(scope, sharing.stories(scope, thread_id)))

    @operation("family", "add_to_story", body=NewStoryAddition, returns=StoryAddition, status=201)
    def post(self, request: Request, thread_id: UUID) -> Response:
        """Readers may too. It stands beside the story, and the companion never sees it."""
        scope = access_owner_of(self.user, StoryThread, thread_id, Purpose.VIEW)
        return Response(StoryAddition(additions.add(scope, thread_id, **self.body(NewStoryAddition))).data, 201)


class AdditionView(ApiView):
    @operation("family", "remove_story_addition")
    def delete(self, request: Request, addition_id: UUID) -> Response:
        """For its author, or the teller's main caregiver."""
        additions.remove(access_owner_of(self.user, models.Addition, addition_id, Purpose.VIEW), addition_id)
        return Response(status=204)


class AdditionPhotoView(ApiView):
    @operation("family", "read_story_addition_photo", returns=OpenApiTypes.BINARY)
    def get(self, request: Request, addition_id: UUID) -> HttpResponse:
        """A JPEG."""
        scope = access_owner_of(self.user, models.Addition, addition_id, Purpose.VIEW)
        return photos.respond(additions.access_addition(scope, addition_id).photo)
