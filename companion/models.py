from django.db import models

from core.models import Conversation, Derived, Row, Turn


class ContextSnapshot(Derived):
    """The brief that a call began with, and why. Emptied when anything in it is taken back."""

    conversation = models.OneToOneField(Conversation, models.CASCADE, related_name="context_snapshot")
    brief = models.JSONField()
    reasons = models.JSONField()
    # The elder's, when the brief was selected.
    epoch = models.PositiveIntegerField(default=0)
    persona_version = models.CharField(max_length=60)
    # By number, as in `Persona`.
    bundle = models.PositiveIntegerField(db_default=0)
    release = models.PositiveIntegerField(db_default=0)
    # The call's `Choices`, which its extraction follows.
    providers = models.JSONField(db_default={})
    content_digest = models.CharField(max_length=64)
    config_digest = models.CharField(max_length=64)


class ExtractionRun(Row):
    """Proof that one generation of a conversation was worked through. It holds no words."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="extraction_runs")
    generation = models.PositiveIntegerField()
    format_version = models.PositiveSmallIntegerField()
    engine = models.CharField(max_length=200)
    rejections = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["conversation", "generation"], name="one_run_a_generation")]
        indexes = [models.Index(fields=["created_at"], name="runs_by_age")]


class SummarySentence(Derived):
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="summary_sentences")
    generation = models.PositiveIntegerField()
    position = models.PositiveIntegerField()
    text = models.TextField()

    class Meta:
        ordering = ["position"]


class DeclinedTopic(Derived):
    """Something that she would rather not talk about. Nothing from the turns that it cites is volunteered."""

    said_in = models.ForeignKey(Turn, models.SET_NULL, null=True, related_name="+")
    # Her own name for it in the refusal, and failing that, what was being talked about.
    subject = models.TextField(blank=True)
    about = models.TextField(blank=True)

    @property
    def text(self) -> str:
        return self.subject or self.about
