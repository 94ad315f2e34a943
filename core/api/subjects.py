"""Elders, whom the routes call subjects: their settings, export, erasure and history."""

from typing import Any
from uuid import UUID

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core import audit
from core.access import Purpose, access_elder, accesses, elders_of
from core.api.base import ApiView, operation
from core.api.shapes import Body, Person, Shape
from core.archive import serving
from core.custody import personal_data
from core.models import Elder, Role, User
from core.people import accounts, elders
from providers import registry

FITS = ["good", "rough", "none"]


class SubjectSettings(Body, serializers.ModelSerializer[Elder]):
    class Meta:
        model = Elder
        fields = elders.SETTINGS + elders.CALL_SETTINGS


class Subject(Shape):
    """An elder."""

    id = serializers.UUIDField()
    organisation_id = serializers.UUIDField()
    name = serializers.CharField()
    address = serializers.CharField(help_text="What Weilu calls her.")
    birth_year = serializers.IntegerField(allow_null=True)
    script = serializers.ChoiceField(Elder.Script.choices)
    dialect = serializers.ChoiceField(Elder.Dialect.choices)
    region = serializers.ChoiceField(Elder.Region.choices)
    time_zone = serializers.CharField()
    preferences = serializers.CharField()
    needs_memory_support = serializers.BooleanField()
    end_of_turn_ms = serializers.IntegerField(allow_null=True, help_text="Null leaves the wait to the persona.")
    hold_to_talk = serializers.BooleanField()
    loudness = serializers.IntegerField(help_text="Steps from the usual, -3 to 3.")
    pace = serializers.IntegerField(help_text="Steps from the usual, -3 to 3.")
    presence = serializers.ChoiceField(Elder.Presence.choices)
    ward_id = serializers.UUIDField(allow_null=True)
    created_at = serializers.DateTimeField()
    dialect_fit = serializers.SerializerMethodField(help_text="How well this server's recogniser hears her dialect.")
    role = serializers.SerializerMethodField(help_text="The caller's. Null for support.")

    @extend_schema_field(serializers.ChoiceField(FITS))
    def get_dialect_fit(self, elder: Elder) -> str:
        return registry.dialect_fit(elder.spoken)

    @extend_schema_field(serializers.ChoiceField(Role.choices, allow_null=True))
    def get_role(self, elder: Elder) -> Any:
        return self.context["roles"].get(elder.pk)


class AuditEvent(Shape):
    id = serializers.UUIDField()
    created_at = serializers.DateTimeField()
    action = serializers.CharField(help_text="A dotted key, such as consent.granted.")
    actor = Person(allow_null=True)
    target_id = serializers.UUIDField(allow_null=True)
    detail = serializers.DictField(help_text="Keys and counts, never words.")


class Visit(Shape):
    hour = serializers.DateTimeField()
    user = Person(allow_null=True)
    part = serializers.CharField(source="route", help_text="The word of the address that names what was opened.")


class NewPresence(Body):
    presence = serializers.ChoiceField(Elder.Presence.choices)


class SubjectsView(ApiView):
    @operation("subjects", "list_subjects", returns=Subject(many=True))
    def get(self, request: Request) -> Response:
        """The elders whom the caller may see, in all her organisations."""
        page = self.page(elders_of(self.user))
        return self.paged(Subject, page, roles=_roles(self.user, page))


class EnrolView(ApiView):
    @operation("subjects", "enrol_subject", body=SubjectSettings, returns=Subject, status=201)
    def post(self, request: Request, organisation_id: UUID) -> Response:
        """The caller becomes her main caregiver. Nothing that she says is kept until her consent is recorded."""
        membership = accounts.access_membership(self.user, organisation_id)
        return _shown(self.user, elders.enrol(membership, **self.body(SubjectSettings)).elder, 201)


class SubjectView(ApiView):
    @operation("subjects", "read_subject", returns=Subject)
    def get(self, request: Request, elder_id: UUID) -> Response:
        return _shown(self.user, access_elder(self.user, elder_id, Purpose.VIEW).elder)

    @operation("subjects", "update_subject", body=SubjectSettings, returns=Subject)
    def patch(self, request: Request, elder_id: UUID) -> Response:
        scope = access_elder(self.user, elder_id, Purpose.MANAGE)
        return _shown(self.user, elders.update(scope, **self.body(SubjectSettings, partial=True)))

    @operation("subjects", "erase_subject")
    def delete(self, request: Request, elder_id: UUID) -> Response:
        """Erases her and all that is kept about her, for good."""
        personal_data.erase_elder(access_elder(self.user, elder_id, Purpose.MANAGE))
        return Response(status=204)


class WordsView(ApiView):
    @operation("subjects", "erase_words")
    def delete(self, request: Request, elder_id: UUID) -> Response:
        """Erases all that she said and all that was made from it. Her settings, consents and devices stay."""
        personal_data.erase_words(access_elder(self.user, elder_id, Purpose.MANAGE))
        return Response(status=204)


class RecordingsView(ApiView):
    @operation("subjects", "erase_recordings")
    def delete(self, request: Request, elder_id: UUID) -> Response:
        """Erases her voice. The transcripts stay."""
        personal_data.erase_recordings(access_elder(self.user, elder_id, Purpose.MANAGE))
        return Response(status=204)


class ExportView(ApiView):
    @operation("subjects", "export_subject", returns=OpenApiTypes.OBJECT)
    def get(self, request: Request, elder_id: UUID) -> Response:
        """All that the caller may read of her, as one document. Its `format` numbers its layout."""
        archive = personal_data.export(access_elder(self.user, elder_id, Purpose.MANAGE))
        return Response(archive, headers={"Content-Disposition": f'attachment; filename="weilu-{elder_id}.json"'})


class ArchiveView(ApiView):
    @operation("subjects", "download_archive", returns=OpenApiTypes.BINARY)
    def get(self, request: Request, elder_id: UUID) -> FileResponse:
        """The export as a ZIP, with recordings and photos, that opens in a browser and that Weilu can import."""
        return serving.respond(request._request, access_elder(self.user, elder_id, Purpose.MANAGE))


class PresenceView(ApiView):
    @operation("subjects", "set_presence", body=NewPresence, returns=Subject)
    def put(self, request: Request, elder_id: UUID) -> Response:
        """Any carer may say that she is away or back. Only her main caregiver records a death, or takes that back."""
        scope = access_elder(self.user, elder_id, Purpose.VIEW)
        scope.require(Purpose.MANAGE if scope.is_memorial else Purpose.CARE)
        elders.set_presence(scope, **self.body(NewPresence))
        return _shown(self.user, access_elder(self.user, elder_id, Purpose.VIEW).elder)


class VisitsView(ApiView):
    @operation("subjects", "list_visits", returns=Visit(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        """The access log, newest first."""
        return self.listing(Visit, audit.visits(access_elder(self.user, elder_id, Purpose.VIEW)))


class AuditEventsView(ApiView):
    @operation("subjects", "list_audit_events", returns=AuditEvent(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        """Who did what, newest first."""
        return self.listing(AuditEvent, audit.history(access_elder(self.user, elder_id, Purpose.MANAGE)))


def _roles(user: User, shown: list[Elder]) -> dict[UUID, str]:
    return dict(accesses(user).filter(elder__in=shown).values_list("elder_id", "role"))


def _shown(user: User, elder: Elder, status: int = 200) -> Response:
    return Response(Subject(elder, context={"roles": _roles(user, [elder])}).data, status)
