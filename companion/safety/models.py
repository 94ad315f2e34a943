from django.db import models
from django.utils.translation import gettext_lazy as _

from core.models import Elder, Row
from core.notifications.models import Notice


class Alert(Row):
    """Her words, who was told and who answered are on its notice."""

    class Kind(models.TextChoices):
        FALL = "fall", _("May have fallen")
        MEDICAL = "medical", _("May need urgent help")
        SELF_HARM = "self_harm", _("May be thinking of self-harm")
        SCAM = "scam", _("May be the target of a scam")
        ABUSE = "abuse", _("May be being mistreated")

    class Sign(models.TextChoices):
        """What was heard, in our words, for those who may not read hers."""

        CHEST = "chest", _("Chest pain or heart trouble")
        BREATH = "breath", _("Trouble breathing")
        STROKE = "stroke", _("Signs of a stroke")
        POISON = "poison", _("An overdose or poisoning")
        BLEEDING = "bleeding", _("Bleeding or an injury")
        FAINT = "faint", _("Fainting or severe dizziness")
        PAIN = "pain", _("Severe pain or sickness")
        FIRE = "fire", _("Fire or gas")
        BYSTANDER = "bystander", _("Someone with them has collapsed")
        HELP = "help", _("A call for help")
        STUCK = "stuck", _("Cannot get up")

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="alerts")
    notice = models.OneToOneField(Notice, models.CASCADE, related_name="alert")
    kind = models.CharField(max_length=20, choices=Kind)
    sign = models.CharField(max_length=20, choices=Sign, blank=True)
    # The call. It has no row unless she has agreed to keeping conversations.
    episode = models.UUIDField(editable=False)
    # For a subtitle, its place in the call. Weilu could then say nothing to her.
    subtitle = models.PositiveIntegerField(null=True)
    times = models.PositiveIntegerField(default=1)
    last_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["elder", "-created_at"])]

    @property
    def is_open(self) -> bool:
        return self.notice.acknowledged_at is None


class CrisisNumbers(models.Model):
    """Ops staff's corrections to the numbers that ship with Weilu."""

    region = models.CharField(_("region"), max_length=10, choices=Elder.Region, unique=True)
    ambulance = models.CharField(_("ambulance"), max_length=20, blank=True)
    police = models.CharField(_("police"), max_length=20, blank=True)
    fire = models.CharField(_("fire brigade"), max_length=20, blank=True)
    crisis = models.CharField(_("crisis line"), max_length=20, blank=True)
    fraud = models.CharField(_("fraud line"), max_length=20, blank=True)

    class Meta:
        verbose_name = verbose_name_plural = _("emergency numbers")

    def __str__(self) -> str:
        return self.get_region_display()


class Usage(Row):
    """How long she has been talking without a real break, across calls."""

    elder = models.OneToOneField(Elder, models.CASCADE, related_name="+")
    introduced = models.BooleanField(default=False)
    # The start of this stretch of use, or the last time in it that she was told that Weilu is an AI.
    since = models.DateTimeField()
    last_at = models.DateTimeField()
