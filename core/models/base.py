import uuid

from django.db import models

from core import clock


class Row(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    created_at = models.DateTimeField(default=clock.now, editable=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        # This reaches logs and the admin, so it never holds anyone's words.
        return f"{type(self).__name__} {self.pk}"
