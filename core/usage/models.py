"""Small running totals, so that nothing which ops staff look at has to scan turns. They hold no one's words."""

from decimal import Decimal
from typing import get_args

from django.core.validators import MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from core.models import Organisation, Row
from providers.metering import Unit

UNITS: tuple[Unit, ...] = get_args(Unit)
TOKENS = tuple(unit for unit in UNITS if unit.endswith("_tokens"))
SERVICES = {
    "llm": _("Language model"),
    "vision": _("Vision model"),
    "embedding": _("Embeddings"),
    "stt": _("Speech recognition"),
    "tts": _("Speech synthesis"),
    "realtime": _("Speech to speech"),
}


class Tally(models.Model):
    """How often something happened in an hour, in a day, or ever."""

    class Span(models.TextChoices):
        HOUR = "hour"
        DAY = "day"
        EVER = "ever"

    span = models.CharField(max_length=4, choices=Span)
    start = models.DateTimeField()
    metric = models.CharField(max_length=30)
    label = models.CharField(max_length=120)
    # For durations: the upper bound, in milliseconds, of those counted here. 0 for plain counts.
    bound = models.PositiveBigIntegerField(default=0)
    count = models.PositiveBigIntegerField()
    # Of the durations, in milliseconds.
    total = models.PositiveBigIntegerField(default=0)

    class Meta:
        verbose_name = verbose_name_plural = "dashboard figures"
        default_permissions = ["view"]
        constraints = [models.UniqueConstraint(fields=["span", "start", "metric", "label", "bound"], name="one_tally")]

    def __str__(self) -> str:
        return f"{self.metric} {self.label}"


class Spending(Row):
    """What one organisation asked of one model in one calendar month, UTC."""

    # None for evaluations, checks and whatever else is for no one.
    organisation = models.ForeignKey(Organisation, models.CASCADE, null=True, related_name="+")
    month = models.DateField(_("month"), db_index=True)
    service = models.CharField(_("service"), max_length=20, choices=SERVICES)
    model = models.CharField(_("model"), max_length=200)
    requests = models.PositiveBigIntegerField(_("requests"), default=0)
    input_tokens = models.PositiveBigIntegerField(_("input tokens"), default=0)
    cached_tokens = models.PositiveBigIntegerField(_("cached input tokens"), default=0)
    output_tokens = models.PositiveBigIntegerField(_("output tokens"), default=0)
    audio_in_tokens = models.PositiveBigIntegerField(_("audio input tokens"), default=0)
    audio_out_tokens = models.PositiveBigIntegerField(_("audio output tokens"), default=0)
    seconds = models.PositiveBigIntegerField(_("seconds recognised"), default=0)
    characters = models.PositiveBigIntegerField(_("characters spoken"), default=0)
    tokens = models.PositiveBigIntegerField(_("tokens"), default=0)
    estimated_tokens = models.PositiveBigIntegerField(_("of which estimated"), default=0)
    # None while the model has no price.
    cost = models.DecimalField(_("cost"), max_digits=24, decimal_places=6, null=True)

    class Meta:
        verbose_name = verbose_name_plural = _("usage by organisation")
        default_permissions = ["view"]

    def __str__(self) -> str:
        return f"{self.model} {self.month:%Y-%m}"


def _rate(label: StrOrPromise) -> "models.DecimalField[Decimal, Decimal]":
    return models.DecimalField(label, max_digits=10, decimal_places=4, default=0, validators=[MinValueValidator(0)])


class Price(Row):
    PER = dict.fromkeys(UNITS, 1_000_000) | {"seconds": 3600}

    model = models.CharField(_("model"), max_length=200, unique=True, help_text=_("Exactly as it is configured."))
    input_tokens = _rate(_("input tokens"))
    cached_tokens = _rate(_("cached input tokens"))
    output_tokens = _rate(_("output tokens"))
    audio_in_tokens = _rate(_("audio input tokens"))
    audio_out_tokens = _rate(_("audio output tokens"))
    seconds = _rate(_("an hour of recognition"))
    characters = _rate(_("a million characters of speech"))

    class Meta:
        verbose_name = _("price")
        verbose_name_plural = _("prices")

    def __str__(self) -> str:
        return self.model


class Quota(Row):
    organisation = models.OneToOneField(
        Organisation,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        help_text=_("Leave it empty to set the quota of every organisation that has none of its own."),
    )
    tokens = models.PositiveBigIntegerField(
        _("tokens a month"), null=True, blank=True, help_text=_("Leave it empty for no limit.")
    )
    cost = models.DecimalField(
        _("cost a month"),
        max_digits=12,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
        help_text=_("In the currency of the prices. Leave it empty for no limit."),
    )

    class Meta:
        verbose_name = _("quota")
        verbose_name_plural = _("quotas")
        constraints = [
            models.UniqueConstraint(
                models.Value(1), condition=models.Q(organisation=None), name="one_quota_for_the_rest"
            )
        ]

    def __str__(self) -> str:
        return str(self.organisation or _("Every other organisation"))
