"""How stories look in the API."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from core.api.shapes import Body, Person, Shape, Sourced
from stories import models, reading
from stories.prose import differences
from stories.prose.outline import outline
from stories.threads import questions

MAX_SENTENCES = 2000


class StorySentence(Sourced):
    id = serializers.UUIDField()
    text = serializers.CharField()
    written_by = serializers.CharField(help_text="Set when a caregiver, not she, chose these words.")


class PolishedSentence(Sourced):
    text = serializers.CharField()


class StoryMention(Shape):
    text = serializers.CharField(help_text="The clause that holds it.")
    sentence_id = serializers.UUIDField()


class StoryNamed(Shape):
    name = serializers.CharField()
    mentions = StoryMention(many=True)


class StoryEvent(StoryMention):
    time = serializers.CharField(help_text="Her own phrase, or empty.")
    text = serializers.CharField()


class StoryFeeling(StoryMention):
    kind = serializers.CharField(help_text="glad, proud, grateful, relieved, afraid, sad, hurt or sorry.")


class StoryElements(Shape):
    people = StoryNamed(many=True)
    places = StoryNamed(many=True)
    events = StoryEvent(many=True, help_text="In the order of her life.")
    arc = StoryFeeling(many=True, help_text="Feelings that she stated. Empty is neutral.")
    outcome = serializers.CharField()


class StoryQuestion(Shape):
    id = serializers.UUIDField()
    text = serializers.CharField()
    state = serializers.CharField(help_text="PROPOSED, ASKED, ANSWERED or DECLINED.")
    asked_in = serializers.UUIDField(source="asked_in_id", allow_null=True, help_text="The turn that asked it.")
    answered_in = serializers.UUIDField(source="answered_in_id", allow_null=True)


class StoryChange(Shape):
    kind = serializers.CharField(help_text="same, added or removed.")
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
    changes = serializers.SerializerMethodField(help_text="Against the revision that it was made from.")

    @extend_schema_field(StoryChange(many=True))
    def get_changes(self, revision: models.StoryRevision) -> Any:
        return StoryChange(differences.since(self.context["scope"], revision.based_on, revision), many=True).data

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
    raise_after = serializers.DateTimeField(allow_null=True, help_text="The companion leaves it alone until then.")
    version = serializers.IntegerField(help_text="Its ETag, without the quotes.")
    declined = serializers.BooleanField(help_text="She would rather not talk about it, so its state cannot change.")
    approved = serializers.BooleanField(source="is_approved", help_text="She heard this wording and approved it.")
    reason = serializers.CharField(help_text="Given with the last PATCH.")
    conversations = serializers.SerializerMethodField(help_text="How many it was told over.")
    text = serializers.SerializerMethodField(help_text="The latest wording, whole.")

    def get_conversations(self, thread: models.StoryThread) -> int:
        return int(self.context["counts"].get(thread.pk, 0))

    def get_text(self, thread: models.StoryThread) -> str:
        return str(self.context["texts"][thread.pk])


class StoryThreadDetail(StoryThread):
    sentences = serializers.SerializerMethodField()
    elements = serializers.SerializerMethodField(help_text="Who, where, when and what, each in her own phrase.")
    questions = serializers.SerializerMethodField()
    ai_written = serializers.SerializerMethodField(help_text="A language model's polished wording, if one was made.")

    @extend_schema_field(StorySentence(many=True))
    def get_sentences(self, thread: models.StoryThread) -> Any:
        return StorySentence(self.context["sentences"], many=True).data

    @extend_schema_field(StoryElements)
    def get_elements(self, thread: models.StoryThread) -> Any:
        return StoryElements(outline(self.context["scope"], thread, self.context["sentences"])).data

    @extend_schema_field(StoryQuestion(many=True))
    def get_questions(self, thread: models.StoryThread) -> Any:
        return StoryQuestion(questions.of(self.context["scope"], thread), many=True).data

    @extend_schema_field(PolishedSentence(many=True))
    def get_ai_written(self, thread: models.StoryThread) -> Any:
        return PolishedSentence(reading.polished(self.context["scope"], thread.latest_id), many=True).data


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


class ThreadChange(Body):
    reason = serializers.CharField(max_length=models.MAX_REASON)
    title = serializers.CharField(max_length=models.MAX_TITLE, required=False)
    state = serializers.ChoiceField(models.StoryThread.State.choices, required=False)
    placed_in = serializers.ChoiceField(
        models.StoryThread.Stage.choices,
        required=False,
        allow_blank=True,
        help_text="Its stage on the timeline. Empty leaves that to her own time phrases.",
    )

    def validate(self, change: dict[str, Any]) -> dict[str, Any]:
        if set(change) == {"reason"}:
            raise serializers.ValidationError(_("Give a title, a state or a stage of life to change."))
        return change


class Merge(Body):
    other_id = serializers.UUIDField(help_text="It is woven into this story, and its address stops working.")
    other_version = serializers.IntegerField(help_text="412 if it is old.")


class Split(Body):
    sentence_ids = serializers.ListField(child=serializers.UUIDField(), max_length=MAX_SENTENCES)
    title = serializers.CharField(max_length=models.MAX_TITLE, allow_blank=True, default="")


class TimelineEntry(Shape):
    id = serializers.UUIDField(source="thread.pk")
    title = serializers.CharField(source="thread.title")
    time = serializers.CharField(help_text="Her own phrase, or empty.")


class TimelineStretch(Shape):
    stage = serializers.CharField(help_text="childhood, youth, adulthood, middle_years or later_life.")
    from_age = serializers.IntegerField()
    to_age = serializers.IntegerField(allow_null=True)
    stories = TimelineEntry(many=True, source="entries", help_text="Empty for a gap.")


class Timeline(Shape):
    stretches = TimelineStretch(many=True)
    unplaced = TimelineEntry(many=True)
