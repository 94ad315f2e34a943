"""Large uploads, and marking a recording's voices."""

from uuid import UUID

from django.http import HttpResponse
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from companion.api.conversations import AnyAccept
from companion.imports.audio import marking, models, uploading
from core.access import Purpose, access_elder
from core.api.base import ApiView, operation
from core.api.shapes import Body, Shape
from core.media import playback

MOST_MARKS = 1000


class NewUpload(Body):
    name = serializers.CharField(max_length=1000)
    size = serializers.IntegerField(min_value=1, help_text="In bytes.")
    version = serializers.CharField(max_length=100, default="", help_text="Tells files of one name and size apart.")


class Upload(Shape):
    id = serializers.UUIDField()
    size = serializers.IntegerField()
    received = serializers.IntegerField(help_text="The offset of the next piece.")
    piece_size = serializers.SerializerMethodField(help_text="Every piece but the last is of exactly this size.")

    def get_piece_size(self, upload: models.Upload) -> int:
        return uploading.PIECE_BYTES


class NewPiece(Body):
    offset = serializers.IntegerField(min_value=0)
    file = serializers.FileField()

    def _fault(self, name: str, value: object) -> str:
        """A form's values are all text."""
        return super()._fault(name, None)


class FinishedUpload(Shape):
    import_id = serializers.UUIDField()
    is_new = serializers.BooleanField(help_text="False if this file had been brought before.")
    page = serializers.CharField(help_text="The import's path in the portal.")


class RecordingPassage(Shape):
    id = serializers.UUIDField()
    start_ms = serializers.IntegerField(help_text="In the original recording.")
    end_ms = serializers.IntegerField()
    text = serializers.CharField()
    doubtful = serializers.BooleanField(help_text="It may have been misheard.")
    audible = serializers.BooleanField()
    hers = serializers.BooleanField(allow_null=True, help_text="Null until it is marked.")


class VoiceMark(Body):
    id = serializers.UUIDField()
    hers = serializers.BooleanField()


class VoiceMarks(Body):
    marks = serializers.ListField(child=VoiceMark(), max_length=MOST_MARKS)


class UploadsView(ApiView):
    @operation("imports", "begin_upload", body=NewUpload, returns=Upload)
    def post(self, request: Request, elder_id: UUID) -> Response:
        """For a file too large for one request. Beginning the same file again resumes it."""
        scope = access_elder(self.user, elder_id, Purpose.EDIT)
        return Response(Upload(uploading.begin(scope, **self.body(NewUpload))).data)


class PiecesView(ApiView):
    parser_classes = (MultiPartParser,)

    @operation("imports", "add_upload_piece", body=NewPiece, returns=Upload)
    def post(self, request: Request, elder_id: UUID, upload_id: UUID) -> Response:
        """A piece at any offset but `received` changes nothing, so sending one twice is harmless."""
        scope = access_elder(self.user, elder_id, Purpose.EDIT)
        uploading.access_upload(scope, upload_id)
        piece = self.body(NewPiece)
        return Response(Upload(uploading.add(scope, upload_id, piece["offset"], piece["file"])).data)


class FinishView(ApiView):
    @operation("imports", "finish_upload", returns=FinishedUpload)
    def post(self, request: Request, elder_id: UUID, upload_id: UUID) -> Response:
        """The whole file becomes an import, or is refused and deleted."""
        source, is_new = uploading.finish(access_elder(self.user, elder_id, Purpose.EDIT), upload_id)
        page = reverse("import", args=[elder_id, source.pk])
        return Response(FinishedUpload({"import_id": source.pk, "is_new": is_new, "page": page}).data)


class PassagesView(ApiView):
    @operation("imports", "list_recording_passages", returns=RecordingPassage(many=True))
    def get(self, request: Request, elder_id: UUID, recording_id: UUID) -> Response:
        """In order, for an editor. Empty unless the import is `previewed`."""
        scope = access_elder(self.user, elder_id, Purpose.EDIT)
        source = marking.access_recording(scope, recording_id)
        return self.paged(RecordingPassage, marking.shown(scope, source, self.page(marking.passages(source))))

    @operation("imports", "mark_recording_voices", body=VoiceMarks)
    def patch(self, request: Request, elder_id: UUID, recording_id: UUID) -> Response:
        """Before confirming the import. With no passage marked, all are hers; otherwise only those marked so."""
        scope = access_elder(self.user, elder_id, Purpose.EDIT)
        marking.access_recording(scope, recording_id)
        marking.mark(scope, recording_id, {mark["id"]: mark["hers"] for mark in self.body(VoiceMarks)["marks"]})
        return Response(status=204)


class PassageAudioView(ApiView):
    content_negotiation_class = AnyAccept

    @operation("imports", "read_passage_audio", returns=OpenApiTypes.BINARY)
    def get(self, request: Request, elder_id: UUID, recording_id: UUID, passage_id: UUID) -> HttpResponse:
        """Ogg Opus. It takes a Range header."""
        scope = access_elder(self.user, elder_id, Purpose.EDIT)
        source = marking.access_recording(scope, recording_id)
        return playback.respond(request._request, marking.sound(scope, source, passage_id))
