"""Conversations, with their summaries and transcripts."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response

from companion import summaries
from core import models
from core.access import Purpose, Scope, access_elder, access_owner_of
from core.api.base import ApiView, operation
from core.api.shapes import Shape
from core.custody import personal_data
from core.media import playback
from core.sources import conversations, recordings


class Conversation(Shape):
    id = serializers.UUIDField()
    subject_id = serializers.UUIDField(source="elder_id")
    kind = serializers.ChoiceField(models.SourceKind.choices)
    started_at = serializers.DateTimeField(source="created_at")
    ended_at = serializers.DateTimeField(allow_null=True)
    summary = serializers.SerializerMethodField(help_text="Her own sentences. Small talk has none.")
    extraction_pending = serializers.SerializerMethodField(help_text="Its memories and stories are still to come.")

    def get_summary(self, conversation: models.Conversation) -> list[str]:
        return list(self.context["summaries"].get(conversation.pk, []))

    def get_extraction_pending(self, conversation: models.Conversation) -> bool:
        return conversation.pk in self.context["pending"]


class Turn(Shape):
    id = serializers.UUIDField()
    speaker = serializers.ChoiceField(models.Speaker.choices)
    speaker_name = serializers.CharField()
    text = serializers.CharField()
    said_at = serializers.DateTimeField()
    typed = serializers.BooleanField()
    doubtful = serializers.BooleanField(help_text="It may have been misheard.")
    offset_ms = serializers.IntegerField(allow_null=True, help_text="Where the turn begins in an imported recording.")
    audible = serializers.BooleanField(help_text="Its audio can be read.")


class AnyAccept(DefaultContentNegotiation):
    """A player asks for audio; a refusal is still JSON."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class ConversationsView(ApiView):
    @operation("conversations", "list_conversations", returns=Conversation(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        """Newest first."""
        scope = access_elder(self.user, elder_id, Purpose.VIEW)
        page = self.page(conversations.talks(scope))
        return self.paged(Conversation, page, **_progress(scope, page))


class ConversationView(ApiView):
    @operation("conversations", "read_conversation", returns=Conversation)
    def get(self, request: Request, conversation_id: UUID) -> Response:
        scope = access_owner_of(self.user, models.Conversation, conversation_id, Purpose.VIEW)
        conversation = conversations.access_conversation(scope, conversation_id)
        return Response(Conversation(conversation, context=_progress(scope, [conversation])).data)

    @operation("conversations", "delete_conversation")
    def delete(self, request: Request, conversation_id: UUID) -> Response:
        """Erases it for good, with the memories and story sentences that rest on it."""
        scope = access_owner_of(self.user, models.Conversation, conversation_id, Purpose.MANAGE)
        personal_data.erase_conversation(scope, conversation_id)
        return Response(status=204)


class TurnsView(ApiView):
    @operation("conversations", "list_turns", returns=Turn(many=True))
    def get(self, request: Request, conversation_id: UUID) -> Response:
        """The transcript, in the order spoken."""
        scope = access_owner_of(self.user, models.Conversation, conversation_id, Purpose.VIEW)
        conversation = conversations.access_conversation(scope, conversation_id)
        return self.listing(Turn, conversations.transcript(scope, conversation))


class AudioView(ApiView):
    content_negotiation_class = AnyAccept

    @operation("conversations", "read_turn_audio", returns=OpenApiTypes.BINARY)
    def get(self, request: Request, conversation_id: UUID, turn_id: UUID) -> HttpResponse:
        """Her voice, as Ogg Opus. It takes a Range header."""
        scope = access_owner_of(self.user, models.Conversation, conversation_id, Purpose.VIEW)
        return playback.respond(request._request, recordings.access_recording(scope, turn_id))


def _progress(scope: Scope, shown: list[models.Conversation]) -> dict[str, Any]:
    pending = summaries.unextracted(scope.conversations().filter(pk__in=[row.pk for row in shown]))
    return {"pending": set(pending.values_list("pk", flat=True)), "summaries": summaries.summaries(scope, shown)}
