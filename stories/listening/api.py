"""A story's public link, for programs."""

from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.access import Purpose, Scope, access_elder, access_owner_of
from core.api.base import ApiView, operation
from core.api.shapes import Body, Shape
from core.models import Consent
from stories import reading
from stories.listening import completing, links, models
from stories.models import StoryThread

TAG = "voice links"


class VoiceLink(Shape):
    url = serializers.URLField(allow_null=True, help_text="Anyone who has it can listen. Null if there is no link.")
    works = serializers.BooleanField(help_text="Whether it plays now.")
    was_revoked = serializers.BooleanField(help_text="Then no book makes it a new link unasked.")
    opens_on_phones = serializers.SerializerMethodField(help_text="False while the address is a loopback one.")
    missing_consents = serializers.ListField(child=serializers.ChoiceField(Consent.Kind.choices))
    heard = serializers.SerializerMethodField(help_text="The confirmed sentences that it plays.")
    unheard = serializers.SerializerMethodField(help_text="Those with no recording that says only the story's words.")

    def get_opens_on_phones(self, standing: links.Standing) -> bool:
        return links.opens_on_phones()

    def get_heard(self, standing: links.Standing) -> list[str]:
        return [sentence.text for sentence in standing.telling.heard] if standing.telling else []

    def get_unheard(self, standing: links.Standing) -> list[str]:
        return [sentence.text for sentence in standing.telling.unheard] if standing.telling else []


class ListedVoiceLink(Shape):
    story_id = serializers.UUIDField(source="revision.thread_id")
    url = serializers.SerializerMethodField()
    created_at = serializers.DateTimeField()

    def get_url(self, link: models.VoiceLink) -> str:
        return links.address(link)


class VoiceGap(Shape):
    turn_id = serializers.UUIDField(source="turn.id")
    missing = serializers.SerializerMethodField(help_text="What she also said in this turn, and the story lacks.")

    def get_missing(self, gap: completing.Gap) -> list[str]:
        return [text for text, is_missing in gap.pieces if is_missing]


class Completion(Body):
    version = serializers.IntegerField(help_text="The story's.")
    turn_ids = serializers.ListField(child=serializers.UUIDField(), max_length=1000)


class GapsView(ApiView):
    @operation(TAG, "list_voice_gaps", returns=VoiceGap(many=True))
    def get(self, request: Request, thread_id: UUID) -> Response:
        """The turns that are not played because they say more than the story does."""
        scope = access_owner_of(self.user, StoryThread, thread_id, Purpose.VIEW)
        return self.listing(VoiceGap, completing.gaps(scope, reading.access_thread(scope, thread_id)))

    @operation(TAG, "fill_voice_gaps", body=Completion)
    def post(self, request: Request, thread_id: UUID) -> Response:
        """Adds the rest of these turns to the story, and confirms it."""
        scope = access_owner_of(self.user, StoryThread, thread_id, Purpose.EDIT)
        completing.complete(scope, thread_id, **self.body(Completion))
        return Response(status=204)


class VoiceLinksView(ApiView):
    @operation(TAG, "list_voice_links", returns=ListedVoiceLink(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        """Those not revoked. A merged story may have several."""
        return self.listing(ListedVoiceLink, links.live(access_elder(self.user, elder_id, Purpose.VIEW)))


class VoiceLinkView(ApiView):
    @operation(TAG, "read_voice_link", returns=VoiceLink)
    def get(self, request: Request, thread_id: UUID) -> Response:
        return Response(VoiceLink(links.standing(self._scope(thread_id), thread_id)).data)

    @operation(TAG, "make_voice_link", returns=VoiceLink)
    def put(self, request: Request, thread_id: UUID) -> Response:
        """A story that has a link keeps it. It must be confirmed, have sound, and have her consents."""
        return Response(VoiceLink(links.make(self._scope(thread_id), thread_id)).data)

    @operation(TAG, "revoke_voice_link")
    def delete(self, request: Request, thread_id: UUID) -> Response:
        """For good, printed codes included."""
        links.revoke(self._scope(thread_id), thread_id)
        return Response(status=204)

    def _scope(self, thread_id: UUID) -> Scope:
        return access_owner_of(self.user, StoryThread, thread_id, Purpose.VIEW)
