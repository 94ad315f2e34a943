from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import Q

from core.models.base import Row


class LedgerEntry(Row):
    """That one entry of `core.custody.ledger` has taken effect in this database."""

    # Held only until it has been copied out.
    content = models.JSONField(null=True, encoder=DjangoJSONEncoder)

    class Meta:
        verbose_name_plural = "ledger entries"
        indexes = [models.Index(fields=["created_at"], condition=Q(content__isnull=False), name="entries_to_copy_out")]


class DoomedFile(Row):
    """A stored file whose row has gone, until the file has too."""

    name = models.CharField(max_length=255)
