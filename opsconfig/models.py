from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from core.models import Elder, Row, User


class PersonaVersion(Row):
    """A published persona. It is never edited: the newest for a language is the one that runs."""

    language = models.CharField(_("written language"), max_length=10, choices=Elder.Script)
    rules = models.TextField(_("rules"), validators=[MaxLengthValidator(20_000)])
    end_of_turn_ms = models.PositiveIntegerField(
        _("wait before a reply (ms)"), default=1500, validators=[MinValueValidator(500), MaxValueValidator(5000)]
    )
    reason = models.CharField(_("reason"), max_length=200)
    published_by = models.ForeignKey(User, models.SET_NULL, null=True, editable=False, related_name="+")

    class Meta:
        verbose_name = _("persona version")
        verbose_name_plural = _("persona versions")
