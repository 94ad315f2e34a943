"""What people said or wrote, and the spans of it that everything else cites."""

from typing import Any

from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from core.models.accounts import User
from core.models.base import Row
from core.models.elders import Elder


class SourceKind(models.TextChoices):
    CALL = "call", _("Call")
    IMPORT = "import", _("Import")
    OBSERVATION = "observation", _("Note")


class Speaker(models.TextChoices):
    ELDER = "elder", _("The elder")
    COMPANION = "companion", _("Weilu")
    OTHER = "other", _("Someone else")


class Conversation(Row):
    elder = models.ForeignKey(Elder, models.CASCADE, related_name="conversations")
    kind = models.CharField(max_length=20, choices=SourceKind)
    # No foreign key: her words outlive the device and never belong to it.
    device_id = models.UUIDField(null=True)
    last_turn_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    # Rises with each turn. Whatever is derived from a conversation names the generation that it read.
    generation = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["elder", "-created_at"]),
            models.Index(fields=["last_turn_at"], condition=Q(ended_at=None), name="open_conversations"),
            models.Index(fields=["created_at"], name="conversations_by_age"),
        ]


class Recording(Row):
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="recordings")
    file = models.FileField(upload_to="recordings/%Y/%m")
    content_type = models.CharField(max_length=60)


class Turn(Row):
    """A trigger keeps `text` as it was said. Only an erasure changes it, and never its length."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="turns")
    sequence = models.PositiveIntegerField()
    kind = models.CharField(max_length=20, choices=SourceKind)
    speaker = models.CharField(max_length=20, choices=Speaker)
    speaker_name = models.CharField(max_length=60, blank=True)
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # The id that an upload gave it.
    external_id = models.CharField(max_length=100, blank=True)
    text = models.TextField()
    said_at = models.DateTimeField()
    typed = models.BooleanField(default=False)
    confidence = models.FloatField(null=True)
    doubtful = models.BooleanField(default=False)
    recording = models.ForeignKey(Recording, models.SET_NULL, null=True, related_name="turns")
    audio_start_ms = models.PositiveIntegerField(null=True)
    audio_end_ms = models.PositiveIntegerField(null=True)
    # Milliseconds by stage, on the way to this turn.
    timings = models.JSONField(default=dict, blank=True)
    # For the companion's turns: the earlier words that it repeated, with which it is sealed or erased.
    echoes = models.ManyToManyField["Span", Any]("Span", related_name="echoed_in")
    erasures = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["sequence"]
        constraints = [
            models.UniqueConstraint(fields=["conversation", "sequence"], name="one_turn_a_place"),
            models.CheckConstraint(condition=~Q(text=""), name="turn_has_words"),
            models.CheckConstraint(condition=Q(confidence__range=(0, 1)), name="turn_confidence_is_a_share"),
        ]

    @property
    def offset_ms(self) -> int | None:
        """Where it begins in the recording or transcript that it was imported from."""
        return self.audio_start_ms if self.kind == SourceKind.IMPORT else None


class Range(Row):
    """Characters `start` to `end` of a turn."""

    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()

    class Meta:
        abstract = True
        constraints = [models.CheckConstraint(condition=Q(start__lt=F("end")), name="%(class)s_is_not_empty")]


class Span(Range):
    """A citation."""

    turn = models.ForeignKey(Turn, models.CASCADE, related_name="spans")

    class Meta(Range.Meta):
        constraints = [
            *Range.Meta.constraints,
            models.UniqueConstraint(fields=["turn", "start", "end"], name="one_span_a_range"),
        ]


class Mark(Range):
    """An overlay: it changes how a turn reads and leaves its text, so that offsets hold."""

    class Kind(models.TextChoices):
        MENDED = "mended"
        MASKED = "masked"
        SEALED = "sealed"
        RETRACTED = "retracted"

    turn = models.ForeignKey(Turn, models.CASCADE, related_name="marks")
    kind = models.CharField(max_length=20, choices=Kind)
    replacement = models.CharField(max_length=100, blank=True)


class Derived(Row):
    """Anything made from people's words. `Scope.rows` hides it while any of its spans is sealed or retracted."""

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+")
    spans = models.ManyToManyField(Span, related_name="+")

    class Meta:
        abstract = True
