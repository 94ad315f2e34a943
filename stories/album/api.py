"""The album, for programs."""

from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from core.access import Purpose, Scope, access_elder
from core.api.base import ApiView, operation
from core.api.shapes import Body, Person, Shape
from core.errors import NotFound
from core.media import photos, uploads
from memory.graph import reading as graph
from stories.album import keeping, models, reading

TAG = "photos"


class Photo(Shape):
    id = serializers.UUIDField(source="photo.id")
    caption = serializers.CharField(source="photo.caption")
    when = serializers.CharField(
        source="photo.when", help_text="In the family's words. It is never read from the file."
    )
    width = serializers.IntegerField(source="photo.width")
    height = serializers.IntegerField(source="photo.height")
    added_by = serializers.CharField(source="photo.added_by")
    created_at = serializers.DateTimeField(source="photo.created_at")
    story_ids = serializers.SerializerMethodField()
    people = Person(many=True)

    def get_story_ids(self, described: reading.Described) -> list[UUID]:
        return [thread.pk for thread in described.stories]


class PhotoDescription(Body):
    caption = serializers.CharField(max_length=models.MAX_CAPTION, required=False, allow_blank=True)
    when = serializers.CharField(max_length=models.MAX_WHEN, required=False, allow_blank=True)
    story_ids = serializers.ListField(child=serializers.UUIDField(), required=False, max_length=1000)
    person_ids = serializers.ListField(child=serializers.UUIDField(), required=False, max_length=1000)


class NewPhoto(PhotoDescription):
    photo = serializers.FileField(help_text="JPEG, HEIC, PNG, TIFF, BMP, WebP, AVIF or GIF.")

    def validate_photo(self, upload: Any) -> photos.Photo:
        if len(self.initial_data.getlist("photo")) > 1:
            raise serializers.ValidationError(_("Send one photo in each request."))
        try:
            return keeping.picture_in(upload)
        except ValidationError as refusal:
            raise serializers.ValidationError(refusal.messages) from None


class PhotoFilter(Shape):
    story_id = serializers.UUIDField(required=False)
    person_id = serializers.UUIDField(required=False)
    deleted = serializers.BooleanField(default=False, help_text="Those that can still be put back. For editors.")


class PhotosView(ApiView):
    parser_classes = (MultiPartParser,)

    @operation(TAG, "list_photos", returns=Photo(many=True), parameters=[PhotoFilter])
    def get(self, request: Request, elder_id: UUID) -> HttpResponseBase:
        """Oldest first. An editor also gets the cookie without which a request may be 32 MB at most."""
        scope, asked = access_elder(self.user, elder_id, Purpose.VIEW), self.query(PhotoFilter)
        if asked["deleted"]:
            scope.require(Purpose.EDIT)
        rows = reading.photos(scope, deleted=asked["deleted"])
        if "story_id" in asked:
            rows = rows.filter(stories__in=reading.placings(scope).filter(thread=asked["story_id"]))
        if "person_id" in asked:
            person = graph.among(graph.people(scope), asked["person_id"])
            rows = rows.filter(pk__in=[tag.photo_id for _person, tag in reading.tags(scope, [person])])
        page = self.paged(Photo, reading.described(scope, self.page(rows)))
        return uploads.with_ticket(request, page) if scope.may_edit else page

    @operation(TAG, "add_photo", body=NewPhoto, returns=Photo, status=201)
    def post(self, request: Request, elder_id: UUID) -> Response:
        """A picture that is there already comes back with 200, and keeps its caption."""
        scope = access_elder(self.user, elder_id, Purpose.EDIT)
        said = self.body(NewPhoto)
        added = keeping.add(scope, said.pop("photo"), **said)
        return _one(scope, added.photo, 201 if added.is_new else 200)


class DeletedPhotosView(ApiView):
    @operation(TAG, "erase_deleted_photos")
    def delete(self, request: Request, elder_id: UUID) -> Response:
        """At once, in place of waiting 30 days."""
        keeping.erase_deleted(access_elder(self.user, elder_id, Purpose.EDIT))
        return Response(status=204)


class OnePhotoView(ApiView):
    def scope_of(self, photo_id: UUID, purpose: Purpose) -> Scope:
        elder_id = models.Photo.objects.filter(pk=photo_id).values_list("elder_id", flat=True).first()
        if elder_id is None:
            raise NotFound
        return access_elder(self.user, elder_id, purpose)


class PhotoView(OnePhotoView):
    @operation(TAG, "read_photo", returns=Photo)
    def get(self, request: Request, photo_id: UUID) -> Response:
        scope = self.scope_of(photo_id, Purpose.VIEW)
        return _one(scope, reading.access_photo(scope, photo_id))

    @operation(TAG, "describe_photo", body=PhotoDescription, returns=Photo)
    def patch(self, request: Request, photo_id: UUID) -> Response:
        """A list that is sent replaces the one before."""
        scope = self.scope_of(photo_id, Purpose.EDIT)
        return _one(scope, keeping.describe(scope, photo_id, **self.body(PhotoDescription)))

    @operation(TAG, "delete_photo")
    def delete(self, request: Request, photo_id: UUID) -> Response:
        """It can be put back for 30 days."""
        keeping.delete(self.scope_of(photo_id, Purpose.EDIT), photo_id)
        return Response(status=204)


class RestoreView(OnePhotoView):
    @operation(TAG, "restore_photo", returns=Photo)
    def post(self, request: Request, photo_id: UUID) -> Response:
        scope = self.scope_of(photo_id, Purpose.EDIT)
        return _one(scope, keeping.restore(scope, photo_id))


class ImageView(OnePhotoView):
    @operation(TAG, "read_photo_image", returns=OpenApiTypes.BINARY)
    def get(self, request: Request, photo_id: UUID) -> HttpResponse:
        """A JPEG."""
        return photos.respond(reading.access_photo(self.scope_of(photo_id, Purpose.VIEW), photo_id).image)


def _one(scope: Scope, photo: models.Photo, status: int = 200) -> Response:
    return Response(Photo(reading.described(scope, [photo])[0]).data, status)
