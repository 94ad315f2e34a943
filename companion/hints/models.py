"""What became of each hint. Its words are never stored: they are made again from her turn when needed."""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from core.models import Conversation, Row


class Trigger(models.TextChoices):
    TOPIC_CHANGE = "topic_change", _("Topic changed")
    REFUSAL = "refusal", _("Topic declined")
    FINISHED_STORY = "finished_story", _("Story finished")


class Fate(models.TextChoices):
    WAITING = "waiting", pgettext_lazy("hint", "Waiting")
    APPLIED = "applied", pgettext_lazy("hint", "Acknowledged")
    UNSUPPORTED = "unsupported", pgettext_lazy("hint", "The provider takes no updates")
    FAILED = "failed", pgettext_lazy("hint", "Refused or not acknowledged")
    OVERTAKEN = "overtaken", pgettext_lazy("hint", "Overtaken by a newer turn")
    EXPIRED = "expired", pgettext_lazy("hint", "Expired")


class Hint(Row):
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="hints")
    revision = models.PositiveIntegerField(pgettext_lazy("hint", "revision"))
    based_on_turn = models.PositiveIntegerField(_("based on turn"))
    trigger = models.CharField(pgettext_lazy("hint", "trigger"), max_length=20, choices=Trigger)
    expires_at = models.DateTimeField(pgettext_lazy("hint", "expiry"))
    fate = models.CharField(pgettext_lazy("hint", "outcome"), max_length=20, choices=Fate, default=Fate.WAITING)
    taker = models.CharField(pgettext_lazy("hint", "offered to"), max_length=200, blank=True)
    settled_at = models.DateTimeField(pgettext_lazy("hint", "settled"), null=True)

    class Meta:
        verbose_name = _("in-call hint")
        verbose_name_plural = _("in-call hints")
        constraints = [models.UniqueConstraint(fields=["conversation", "revision"], name="one_hint_a_revision")]
        indexes = [
            models.Index(fields=["-created_at"], name="latest_hints"),
            models.Index(fields=["expires_at"], condition=Q(fate="waiting"), name="waiting_hints"),
        ]


class GuidedConversation(Row):
    """Hardware opened it while guidance was switched on. A later release does not change that."""

    conversation = models.OneToOneField(Conversation, models.CASCADE, related_name="guided")
