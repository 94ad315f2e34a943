from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from core.models import Row, User
from opsconfig.publishing.secrets import refuse_secrets


class Signed(Row):
    """Written once, by someone, for a reason. A trigger refuses any later change but the erasure of its author."""

    reason = models.CharField(_("reason"), max_length=200, validators=[refuse_secrets])
    actor = models.ForeignKey(
        User, models.SET_NULL, null=True, editable=False, related_name="+", verbose_name=_("made by")
    )

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.full_clean(validate_unique=False, validate_constraints=False)
        super().save(*args, **kwargs)
