"""How stories look in the API."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from core.api.shapes import Body, Person, Shape, Sourced
from stories import models, reading

MAX_SENTENCES = 2000


class StorySentence(Sourced):
    id = serializers.UUIDField()
    text = serializers.CharField()
    written_by = serializers.CharField(help_text="Set when a caregiver, not she, chose these words.")


class StoryElement(Shape):
    kind = serializers.ChoiceField(models.StoryElement.Kind.choices)
    text = serializers.CharField()


class StoryRevision(Shape):
    number = serializers.IntegerField()
    status = serializers.ChoiceField(models.StoryRevision.Status.choices)
    written_by = serializers.CharField(help_text="Empty when Weilu drafted it.")
    created_at = serializers.DateTimeField()
    reviewed_at = serializers.DateTimeField(allow_null=True)
    reviewed_by = Person(allow_null=True)


class StoryRevisionDetail(StoryRevision):
    sentences = serializers.SerializerMethodField()

    @extend_schema_field(StorySentence(many=True))
    def get_sentences(self, revision: models.StoryRevision) -> Any:
        return StorySentence(reading.sentences(self.context["scope"], revision.pk), many=True).data


class StoryThread(Shape):
    id = serializers.UUIDField()
    subject_id = serializers.UUIDField(source="elder_id")
    title = serializers.CharField()
    topic = serializers.ChoiceField(models.StoryThread.Topic.choices)
    state = serializers.ChoiceField(models.StoryThread.State.choices)
    status = serializers.ChoiceField(models.StoryRevision.Status.choices, source="latest.status", allow_null=True)
    revision = serializers.IntegerField(source="latest.number", allow_null=True, help_text="The latest one's number.")
    last_discussed_at = serializers.DateTimeField()
    text = serializers.SerializerMethodField(help_text="The latest wording, whole.")

    def get_text(self, thread: models.StoryThread) -> str:
        return str(self.context["texts"][thread.pk])


class StoryThreadDetail(StoryThread):
    sentences = serializers.SerializerMethodField()
    elements = serializers.SerializerMethodField(help_text="Who, where, when and what, each in her own phrase.")

    @extend_schema_field(StorySentence(many=True))
    def get_sentences(self, thread: models.StoryThread) -> Any:
        return StorySentence(reading.sentences(self.context["scope"], thread.latest_id), many=True).data

    @extend_schema_field(StoryElement(many=True))
    def get_elements(self, thread: models.StoryThread) -> Any:
        return StoryElement(reading.elements(self.context["scope"], thread), many=True).data


class StoryFilter(Shape):
    state = serializers.ChoiceField(models.StoryThread.State.choices, required=False)
    topic = serializers.ChoiceField(models.StoryThread.Topic.choices, required=False)
    status = serializers.ChoiceField(models.StoryRevision.Status.choices, source="latest__status", required=False)


class Wording(Body):
    id = serializers.UUIDField(
        required=False, allow_null=True, help_text="A sentence of the latest revision. Leave it out to add your own."
    )
    text = serializers.CharField(allow_blank=True, trim_whitespace=False, help_text="Empty drops the sentence.")


class NewRevision(Body):
    title = serializers.CharField(max_length=models.MAX_TITLE)
    sentences = serializers.ListSerializer[Any](
        child=Wording(), max_length=MAX_SENTENCES, help_text="The whole story, in order."
    )
