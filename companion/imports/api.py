"""Upload, read the preview, confirm, and watch `state`."""

from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from companion.imports import dating, life, models, originals, transcripts, undoing
from core.access import Purpose, access_elder
from core.api.base import ApiView, operation
from core.api.errors import Refusal
from core.api.shapes import Body, Shape
from core.errors import Forbidden
from providers.decoding import ENCODINGS


class ImportSpeaker(Shape):
    name = serializers.CharField(
        source="label", help_text="Empty where the file names no one; `?` for what reads as questions put to her."
    )
    turns = serializers.IntegerField()
    characters = serializers.IntegerField()
    sample = serializers.CharField()


class ImportLine(Shape):
    speaker = serializers.CharField(source="label")
    start_ms = serializers.IntegerField(allow_null=True)
    text = serializers.CharField()


class ImportPreview(Shape):
    turns = serializers.IntegerField()
    characters = serializers.IntegerField()
    speakers = ImportSpeaker(many=True)
    opening = ImportLine(many=True)
    left_out = serializers.ListField(child=serializers.CharField(), help_text="Titles and particulars.")


class Import(Shape):
    id = serializers.UUIDField()
    name = serializers.CharField()
    kind = serializers.CharField(help_text="`transcript` or `recording`.")
    size = serializers.IntegerField()
    state = serializers.ChoiceField(models.Import.State.choices)
    percent = serializers.IntegerField(help_text="Of the present state.")
    cause = serializers.CharField(help_text="Why it failed, for programs.")
    message = serializers.CharField(help_text="The same, for people.")
    layout = serializers.CharField()
    encoding = serializers.CharField()
    recorded_at = serializers.DateTimeField(allow_null=True)
    created_at = serializers.DateTimeField()
    preview = serializers.SerializerMethodField()

    @extend_schema_field(ImportPreview(allow_null=True))
    def get_preview(self, source: models.Import) -> Any:
        return ImportPreview(source.preview).data if source.preview and self.context["may_edit"] else None


class NewImport(Body):
    file = serializers.FileField(allow_empty_file=True, help_text="As multipart/form-data, up to 32 MB.")


class ImportConfirmation(Body):
    speakers = serializers.ListField(
        child=serializers.CharField(allow_blank=True), max_length=200, help_text="The preview's names for her."
    )
    recorded = serializers.CharField(
        required=False, max_length=40, help_text="2019-05-03, 2019-05 or 2019. Needed if `recorded_at` is null."
    )


class ImportReading(Body):
    encoding = serializers.ChoiceField(ENCODINGS, required=False)
    as_memoir = serializers.BooleanField(default=False, help_text="One person wrote all of it.")


class ImportsView(ApiView):
    parser_classes = (MultiPartParser,)

    @operation("imports", "list_imports", returns=Import(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        scope = access_elder(self.user, elder_id, Purpose.VIEW)
        return self.paged(Import, self.page(life.visible(scope)), may_edit=scope.may_edit)

    @operation("imports", "add_import", body=NewImport, returns=Import, status=201)
    def post(self, request: Request, elder_id: UUID) -> Response:
        """Nothing is imported until it is confirmed. A file that was brought before gives 200 and that import."""
        scope = access_elder(self.user, elder_id, Purpose.EDIT)
        upload = self.body(NewImport)["file"]
        try:
            source, is_new = life.receive(scope, upload, upload.name)
        except ValidationError as refusal:
            raise Refusal(400, str(refusal.code), refusal.messages[0]) from None
        return _shown(source, status=201 if is_new else 200)


class ImportView(ApiView):
    @operation("imports", "read_import", returns=Import)
    def get(self, request: Request, elder_id: UUID, import_id: UUID) -> Response:
        scope = access_elder(self.user, elder_id, Purpose.VIEW)
        return _shown(life.access_import(scope, import_id), may_edit=scope.may_edit)

    @operation("imports", "reread_import", body=ImportReading, returns=Import)
    def patch(self, request: Request, elder_id: UUID, import_id: UUID) -> Response:
        """Read a previewed transcript again, another way."""
        scope = access_elder(self.user, elder_id, Purpose.EDIT)
        source, body = life.access_import(scope, import_id), self.body(ImportReading)
        return _shown(transcripts.read_again(scope, source.pk, body.get("encoding", ""), as_memoir=body["as_memoir"]))

    @operation("imports", "undo_import", returns=Import)
    def delete(self, request: Request, elder_id: UUID, import_id: UUID) -> Response:
        """With all that came of it. An editor may undo only their own. A long one stays `undoing` for a while."""
        scope = access_elder(self.user, elder_id, Purpose.VIEW)
        if not undoing.may_undo(scope, life.access_import(scope, import_id)):
            raise Forbidden
        return _shown(undoing.undo(scope, import_id))


class ImportConfirmationView(ApiView):
    @operation("imports", "confirm_import", body=ImportConfirmation, returns=Import)
    def post(self, request: Request, elder_id: UUID, import_id: UUID) -> Response:
        scope = access_elder(self.user, elder_id, Purpose.EDIT)
        source, body = life.access_import(scope, import_id), self.body(ImportConfirmation)
        try:
            recorded_at = dating.understood(body["recorded"], scope.elder) if "recorded" in body else None
        except ValidationError as refusal:
            raise ValidationError({"recorded": refusal}) from None
        return _shown(life.confirm(scope, source.pk, body["speakers"], recorded_at))


class ImportOriginalView(ApiView):
    @operation("imports", "read_import_original", returns=OpenApiTypes.BINARY)
    def get(self, request: Request, elder_id: UUID, import_id: UUID) -> HttpResponseBase:
        """The file as it was brought. 404 once any of its words are hidden, or if it holds a secret."""
        scope = access_elder(self.user, elder_id, Purpose.MANAGE)
        return originals.respond(scope, life.access_import(scope, import_id))


def _shown(source: models.Import, *, status: int = 200, may_edit: bool = True) -> Response:
    return Response(Import(source, context={"may_edit": may_edit}).data, status)
