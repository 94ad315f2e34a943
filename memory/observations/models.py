from django.db import models
from django.utils.translation import gettext_lazy as _

from core.models import Derived, Elder, Row, Turn, User

MAX_TEXT = 2000


class Interest(Row):
    """Observations about one pastime. It holds no words: its name and summary are read from them."""

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+")


class Observation(Derived):
    """Something known of her that she did not say. It cites its writer's words, or those that she replayed."""

    class Kind(models.TextChoices):
        NOTE = "note", _("Care note")
        PHOTO = "photo", _("Photo")
        REPLAY = "replay", _("Listened again")

    class Verdict(models.TextChoices):
        UNREAD = "unread", _("Not read yet")
        STARTS = "starts", _("A new interest")
        CONTINUES = "continues", _("A known interest")
        NOISE = "noise", _("No interest in it")
        NOT_HER = "not_her", _("About someone or something else")

    kind = models.CharField(max_length=10, choices=Kind)
    text = models.TextField(blank=True)
    # What was written, as a source that others can cite.
    turn = models.OneToOneField(Turn, models.CASCADE, null=True, related_name="+")
    photo = models.FileField(upload_to="observations/%Y/%m", blank=True)
    # What the vision model saw. It is shown as a machine's guess, and is never a source.
    seen = models.TextField(blank=True)
    observed_at = models.DateTimeField()
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # Empty for what her own page reported.
    author_name = models.CharField(max_length=60, blank=True)
    touches_health = models.BooleanField(default=False)
    verdict = models.CharField(max_length=10, choices=Verdict, default=Verdict.UNREAD)
    interest = models.ForeignKey(Interest, models.SET_NULL, null=True, related_name="observations")
    # Its own name for that interest.
    subject = models.CharField(max_length=60, blank=True)

    class Meta:
        indexes = [models.Index(fields=["elder", "-observed_at"])]
