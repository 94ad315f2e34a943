"""Putting right whose words they are."""

from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from companion.privacy import choices, moving
from core.access import Purpose, access_elder, access_owner_of
from core.api.base import ApiView, operation
from core.api.shapes import Body, Shape
from core.models import Conversation


class Filing(Shape):
    id = serializers.UUIDField()
    subject_id = serializers.UUIDField(source="elder_id")
    started_at = serializers.DateTimeField(source="created_at")
    last_turn_at = serializers.DateTimeField()


class Move(Body):
    subject_id = serializers.UUIDField()


class NotHersView(ApiView):
    @operation("conversations", "disown_turn")
    def put(self, request: Request, conversation_id: UUID, turn_id: UUID) -> Response:
        """Someone else said it. It is hidden at once, with all that came of it, and erased after 30 minutes."""
        choices.disown(
            access_owner_of(self.user, Conversation, conversation_id, Purpose.EDIT), conversation_id, turn_id
        )
        return Response(status=204)

    @operation("conversations", "reclaim_turn")
    def delete(self, request: Request, conversation_id: UUID, turn_id: UUID) -> Response:
        """Undoes that, within the 30 minutes."""
        scope = access_owner_of(self.user, Conversation, conversation_id, Purpose.EDIT)
        choices.reclaim(scope, conversation_id, turn_id)
        return Response(status=204)


class FilingsView(ApiView):
    @operation("conversations", "list_movable_conversations", returns=Filing(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        """For main caregivers and care staff: times, and no words. Newest first."""
        return self.listing(Filing, moving.movable(access_elder(self.user, elder_id, Purpose.CARE)))


class MoveView(ApiView):
    @operation("conversations", "move_conversation", body=Move, returns=Filing)
    def post(self, request: Request, conversation_id: UUID) -> Response:
        """Files it under another elder, with a new id. The caller is a main caregiver or care staff for both."""
        scope = access_owner_of(self.user, Conversation, conversation_id, Purpose.CARE)
        moving.access_movable(scope, conversation_id)
        to = access_elder(self.user, self.body(Move)["subject_id"], Purpose.CARE)
        return Response(Filing(moving.move_conversation(scope, conversation_id, to)).data)
