"""How far Viking has caught up. These routes report; they do not manage Viking."""

from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.access import Purpose, access_elder
from core.api.base import ApiView, operation
from core.api.shapes import Shape
from memory.viking import status


class VikingSync(Shape):
    sync = serializers.ChoiceField(
        status.Standing.choices, source="state", help_text="`pending` until Viking's search has shown every change."
    )
    enabled = serializers.BooleanField(help_text="Whether this server is connected to Viking.")
    consented = serializers.BooleanField()
    sends_transcripts = serializers.BooleanField()
    transcripts_sent = serializers.BooleanField(help_text="Viking offers no way to delete a transcript.")
    searchable = serializers.IntegerField(help_text="Copies that Viking has confirmed.")
    waiting = serializers.IntegerField(help_text="Copies and corrections that Viking has not accepted yet.")
    submitted = serializers.IntegerField(help_text="Accepted, and not yet seen in its search.")
    deleting = serializers.IntegerField(help_text="Deletions that it has not confirmed. None is recalled meanwhile.")
    delayed = serializers.BooleanField(help_text="Something has failed, or Viking is switched off.")
    pending_since = serializers.DateTimeField(allow_null=True)
    checked_at = serializers.DateTimeField(allow_null=True)


class VikingRemovals(Shape):
    pending = serializers.IntegerField()


class SyncView(ApiView):
    @operation("memories", "get_viking_sync", returns=VikingSync)
    def get(self, request: Request, elder_id: UUID) -> Response:
        """The state of the copies that Weilu sent. Viking's own logs and backups are beyond it."""
        return Response(VikingSync(status.of_elder(access_elder(self.user, elder_id, Purpose.VIEW))).data)


class RemovalsView(ApiView):
    @operation("memories", "get_viking_removals", returns=VikingRemovals)
    def get(self, request: Request) -> Response:
        """How many removed subjects, whose main caregiver you were, may still have copies in Viking."""
        return Response(VikingRemovals({"pending": status.removals(self.user)}).data)
