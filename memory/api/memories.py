"""Reading and reviewing memories."""

from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.access import Purpose, Scope, access_elder, access_owner_of
from core.api.base import ApiView, operation
from core.api.shapes import Body, Shape, Sourced
from memory import history, models, reading, review

LISTED_STATUSES = [(status.value, status.label) for status in history.STANDING]


class Memory(Sourced):
    id = serializers.UUIDField()
    subject_id = serializers.UUIDField(source="elder_id")
    type = serializers.ChoiceField(models.Memory.Type.choices)
    category = serializers.ChoiceField(models.Memory.Category.choices)
    about = serializers.ChoiceField(models.Memory.About.choices)
    about_whom = serializers.CharField(source="subject", help_text="Her word for them, if it is about someone else.")
    content = serializers.CharField()
    status = serializers.ChoiceField(LISTED_STATUSES)
    doubt = serializers.ChoiceField(models.Memory.Doubt.choices, allow_blank=True)
    said_at = serializers.DateTimeField()
    time_phrase = serializers.CharField(help_text="When it happened, in her own phrase.")
    happened_from = serializers.DateTimeField(allow_null=True, help_text="Worked out from the phrase; not her words.")
    happened_until = serializers.DateTimeField(allow_null=True)
    confidence = serializers.FloatField()
    importance = serializers.FloatField()
    authority = serializers.ChoiceField(models.Memory.Authority.choices)
    valid_until = serializers.DateTimeField(allow_null=True)
    version = serializers.IntegerField()
    replaces_id = serializers.UUIDField(allow_null=True)
    written_by = serializers.CharField(help_text="Set when a caregiver, not she, chose these words.")
    confirmed_at = serializers.DateTimeField(allow_null=True)


class EarlierWording(Sourced):
    id = serializers.UUIDField()
    content = serializers.CharField()
    said_at = serializers.DateTimeField()
    version = serializers.IntegerField()
    written_by = serializers.CharField()


class MemoryVersion(Shape):
    memory = EarlierWording()
    reason = serializers.CharField(help_text="Why it gave way.")


class MemoryHistory(Shape):
    earlier = MemoryVersion(many=True, help_text="Newest first.")
    disputed_by = EarlierWording(many=True, help_text="Standing memories that disagree with it.")


class MemoryFilter(Shape):
    type = serializers.ChoiceField(models.Memory.Type.choices, required=False)
    category = serializers.ChoiceField(models.Memory.Category.choices, required=False)
    about = serializers.ChoiceField(models.Memory.About.choices, required=False)
    status = serializers.ChoiceField(LISTED_STATUSES, required=False)


class Correction(Body):
    content = serializers.CharField(max_length=models.MAX_CONTENT)


class MemoriesView(ApiView):
    @operation("memories", "list_memories", returns=Memory(many=True), parameters=[MemoryFilter])
    def get(self, request: Request, elder_id: UUID) -> Response:
        """Newest first, the doubtful and the expired too. Health memories only for those who may see them."""
        scope = access_elder(self.user, elder_id, Purpose.VIEW)
        return self.listing(Memory, reading.listed(scope).filter(**self.query(MemoryFilter)))

    @operation("memories", "clear_memories")
    def delete(self, request: Request, elder_id: UUID) -> Response:
        """Every memory, and what stories and summaries made of the same words. The transcripts stay."""
        review.clear(access_elder(self.user, elder_id, Purpose.MANAGE))
        return Response(status=204)


class ReviewView(ApiView):
    @operation("memories", "list_memories_to_review", returns=Memory(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        """Those in doubt. Confirming one of two that disagree retires the other."""
        return self.listing(Memory, reading.doubtful(access_elder(self.user, elder_id, Purpose.VIEW)))


class HistoryView(ApiView):
    @operation("memories", "read_memory_history", returns=MemoryHistory)
    def get(self, request: Request, memory_id: UUID) -> Response:
        scope = access_owner_of(self.user, models.Memory, memory_id, Purpose.VIEW)
        memory = reading.access_memory(scope, memory_id)
        found = {"earlier": history.versions(scope, memory), "disputed_by": history.rivals(scope, [memory])[memory.pk]}
        return Response(MemoryHistory(found).data)


class MemoryView(ApiView):
    @operation("memories", "read_memory", returns=Memory)
    def get(self, request: Request, memory_id: UUID) -> Response:
        return _shown(access_owner_of(self.user, models.Memory, memory_id, Purpose.VIEW), memory_id)

    @operation("memories", "delete_memory")
    def delete(self, request: Request, memory_id: UUID) -> Response:
        """Its earlier wordings go too, and what stories and summaries made of its words. The transcript stays."""
        review.delete(access_owner_of(self.user, models.Memory, memory_id, Purpose.EDIT), memory_id)
        return Response(status=204)


class ConfirmView(ApiView):
    @operation("memories", "confirm_memory", returns=Memory)
    def post(self, request: Request, memory_id: UUID) -> Response:
        scope = access_owner_of(self.user, models.Memory, memory_id, Purpose.EDIT)
        return _shown(scope, review.confirm(scope, memory_id).pk)


class CorrectView(ApiView):
    @operation("memories", "correct_memory", body=Correction, returns=Memory)
    def post(self, request: Request, memory_id: UUID) -> Response:
        """A new wording is a new memory, with a new id. Correcting one that was already replaced gives 409."""
        scope = access_owner_of(self.user, models.Memory, memory_id, Purpose.EDIT)
        return _shown(scope, review.correct(scope, memory_id, **self.body(Correction)).pk)


def _shown(scope: Scope, memory_id: UUID) -> Response:
    return Response(Memory(reading.access_memory(scope, memory_id)).data)
