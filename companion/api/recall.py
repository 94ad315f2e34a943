"""What the companion would recall for a line, and why."""

from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from companion.calling import recalling
from core.access import Purpose, Scope, access_elder
from core.api.base import ApiView, operation
from core.api.shapes import Shape
from memory.search.api import Scored, Words, scored
from memory.search.asking import MAX_QUERY
from memory.search.models import Layer


class RecallQuery(Shape):
    q = serializers.CharField(max_length=MAX_QUERY, allow_blank=True, default="")


class RecalledItem(Scored):
    layer = serializers.ChoiceField([Layer.MEMORY.value, Layer.LIBRARY.value], help_text="The library is not hers.")
    id = serializers.UUIDField()
    text = serializers.CharField()


class Recall(Shape):
    items = RecalledItem(many=True, help_text="Three at most, and none when nothing is relevant.")


class RecallView(ApiView):
    @operation("memories", "try_recall", returns=Recall, parameters=[RecallQuery])
    def get(self, request: Request, elder_id: UUID) -> Response:
        """What a call would recall if she said `q`, less what you may not see. Nothing is stored."""
        return _recalled(access_elder(self.user, elder_id, Purpose.VIEW), **self.query(RecallQuery))

    @operation("memories", "try_recall_by_body", body=Words, returns=Recall)
    def post(self, request: Request, elder_id: UUID) -> Response:
        """The same, for a text that is too long or too private for an address."""
        return _recalled(access_elder(self.user, elder_id, Purpose.VIEW), **self.body(Words))


def _recalled(scope: Scope, q: str) -> Response:
    found = recalling.rehearse(scope, q)
    items = [
        *(
            {"layer": Layer.MEMORY, "id": row.pk, "text": row.content, **scored(scope, why)}
            for row, why in found.memories
        ),
        *(
            {"layer": Layer.LIBRARY, "id": row.pk, "text": row.text, **scored(scope, why)}
            for row, why in found.articles
        ),
    ]
    return Response(Recall({"items": items}).data)
