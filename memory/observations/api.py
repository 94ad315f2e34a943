"""One route takes every kind of observation, from a care system, a phone or a browser."""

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
from core.api.shapes import Body, Shape
from core.media import photos
from memory.observations import intake, interests, keeper, models, reading


class Observation(Shape):
    id = serializers.UUIDField()
    kind = serializers.ChoiceField(models.Observation.Kind.choices)
    text = serializers.CharField()
    has_photo = serializers.SerializerMethodField()
    seen = serializers.CharField(help_text="What the vision model saw in the photo. It may be wrong.")
    observed_at = serializers.DateTimeField()
    author_name = serializers.CharField(help_text="Empty for what her own page reported.")
    verdict = serializers.ChoiceField(models.Observation.Verdict.choices)
    interest_id = serializers.UUIDField(allow_null=True)

    def get_has_photo(self, observation: models.Observation) -> bool:
        return bool(observation.photo)


class NewObservation(Body):
    kind = serializers.ChoiceField(models.Observation.Kind.choices)
    text = serializers.CharField(
        max_length=models.MAX_TEXT,
        required=False,
        allow_blank=True,
        help_text="A note, a caption, or what she replayed.",
    )
    photo = serializers.FileField(required=False, help_text="JPEG, HEIC, PNG or the like, as multipart/form-data.")
    observed_at = serializers.DateTimeField(required=False)

    def validate_photo(self, upload: Any) -> photos.Photo:
        try:
            return photos.clean(upload)
        except ValidationError as refusal:
            raise serializers.ValidationError(refusal.messages) from None


class Interest(Shape):
    id = serializers.UUIDField()
    name = serializers.CharField()
    summary = serializers.CharField()
    noticed_by = serializers.ListField(child=serializers.CharField())
    latest = Observation()


class ObservationFilter(Shape):
    kind = serializers.ChoiceField(models.Observation.Kind.choices, required=False)
    interest_id = serializers.UUIDField(required=False)


class ObservationsView(ApiView):
    parser_classes = (JsonObjectParser, MultiPartParser)

    @operation("observations", "list_observations", returns=Observation(many=True), parameters=[ObservationFilter])
    def get(self, request: Request, elder_id: UUID) -> Response:
        scope = access_elder(self.user, elder_id, Purpose.VIEW)
        return self.listing(Observation, reading.readable(scope).filter(**self.query(ObservationFilter)))

    @operation("observations", "add_observation", body=NewObservation, returns=Observation, status=201)
    def post(self, request: Request, elder_id: UUID) -> Response:
        """Care staff may too. It is read in the background, so its verdict is `unread` at first."""
        scope = access_elder(self.user, elder_id, Purpose.CARE)
        return Response(Observation(intake.observe(scope, **self.body(NewObservation))).data, 201)


class ObservationView(ApiView):
    @operation("observations", "read_observation", returns=Observation)
    def get(self, request: Request, observation_id: UUID) -> Response:
        scope = access_owner_of(self.user, models.Observation, observation_id, Purpose.VIEW)
        return Response(Observation(reading.access_observation(scope, observation_id)).data)

    @operation("observations", "delete_observation")
    def delete(self, request: Request, observation_id: UUID) -> Response:
        """Whatever was made from it goes too. Care staff may delete only their own."""
        keeper.remove(access_owner_of(self.user, models.Observation, observation_id, Purpose.CARE), observation_id)
        return Response(status=204)


class ObservationPhotoView(ApiView):
    @operation("observations", "read_observation_photo", returns=OpenApiTypes.BINARY)
    def get(self, request: Request, observation_id: UUID) -> HttpResponse:
        """A JPEG."""
        scope = access_owner_of(self.user, models.Observation, observation_id, Purpose.VIEW)
        return photos.respond(reading.access_observation(scope, observation_id).photo)


class InterestsView(ApiView):
    @operation("observations", "list_interests", returns=Interest(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        """The liveliest first."""
        return self.listing(Interest, interests.listed(access_elder(self.user, elder_id, Purpose.VIEW)))
