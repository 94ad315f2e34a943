"""Searching her conversations."""

from typing import Any
from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.access import Purpose, Scope, access_elder
from core.api.base import ApiView, operation
from core.api.shapes import Body, Shape
from core.models import Speaker
from core.sources import overlays
from memory.ranking.query import Found, Sign
from memory.search import talks
from memory.search.asking import MAX_QUERY
from memory.search.reasons import reasons


class Words(Body):
    q = serializers.CharField(max_length=MAX_QUERY, allow_blank=True, default="")


class Search(Words):
    limit = serializers.IntegerField(min_value=1, max_value=talks.MOST_HITS, default=10)


class SearchQuery(Shape):
    q = serializers.CharField(max_length=MAX_QUERY, allow_blank=True, default="")
    limit = serializers.IntegerField(min_value=1, max_value=talks.MOST_HITS, default=10)


class Reason(Shape):
    sign = serializers.ChoiceField([sign.value for sign in Sign])
    score = serializers.FloatField()
    through = serializers.CharField(help_text="For a link, the person or thing that makes it.")


class Scored(Shape):
    score = serializers.FloatField(help_text="Comparable within one answer only.")
    reasons = Reason(many=True, help_text="Strongest first.")


class Hit(Scored):
    conversation_id = serializers.UUIDField()
    turn_id = serializers.UUIDField()
    speaker = serializers.ChoiceField(Speaker.choices)
    speaker_name = serializers.CharField()
    said_at = serializers.DateTimeField()
    text = serializers.CharField()


class Hits(Shape):
    hits = Hit(many=True)


class SearchView(ApiView):
    @operation("conversations", "search_conversations", returns=Hits, parameters=[SearchQuery])
    def get(self, request: Request, elder_id: UUID) -> Response:
        """Best first, one turn a hit. Sealed and forgotten words neither match nor show."""
        return _hits(access_elder(self.user, elder_id, Purpose.VIEW), **self.query(SearchQuery))

    @operation("conversations", "search_conversations_by_body", body=Search, returns=Hits)
    def post(self, request: Request, elder_id: UUID) -> Response:
        """The same search, for a text that is too long or too private for an address. It changes nothing."""
        return _hits(access_elder(self.user, elder_id, Purpose.VIEW), **self.body(Search))


def scored(scope: Scope, found: Found) -> dict[str, Any]:
    return {"score": round(found.score, 2), "reasons": reasons(found, scope.elder.language)}


def _hits(scope: Scope, q: str, limit: int) -> Response:
    hits = [
        {
            **{name: getattr(hit.turn, name) for name in ("conversation_id", "speaker", "speaker_name", "said_at")},
            **scored(scope, hit.found),
            "turn_id": hit.turn.pk,
            "text": overlays.shown(hit.turn).strip(),
        }
        for hit in talks.search(scope, q, limit)
    ]
    return Response(Hits({"hits": hits}).data)
