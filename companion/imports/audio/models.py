from django.db import models
from django.db.models import F, Q

from companion.imports.models import Import
from core.models import Elder, Row, User


class Passage(Row):
    """Speech between two pauses. It lasts only until its import has made turns of it."""

    source = models.ForeignKey(Import, models.CASCADE, related_name="passages")
    # Its place in the original.
    start_ms = models.PositiveIntegerField()
    end_ms = models.PositiveIntegerField()
    # Opus packets, kept in the row so that a passage and its sound come and go in one transaction.
    sound = models.BinaryField()
    # The short pause before it, for when it is played on from the passage before.
    lead = models.BinaryField()
    heard = models.BooleanField(default=False)
    text = models.TextField(blank=True)
    confidence = models.FloatField(null=True)
    doubtful = models.BooleanField(default=False)
    timbre = models.BinaryField(default=bytes)
    # Null until a caregiver says.
    hers = models.BooleanField(null=True)

    class Meta:
        ordering = ["start_ms"]
        constraints = [
            models.UniqueConstraint(fields=["source", "start_ms"], name="one_passage_a_place"),
            models.CheckConstraint(condition=Q(start_ms__lt=F("end_ms")), name="passage_is_not_empty"),
        ]


class Upload(Row):
    """A large file on its way, a piece at a time."""

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+")
    # Kept when the account goes, so that its pieces are deleted in time like any others.
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=200)
    size = models.PositiveBigIntegerField()
    # The sender's own mark for this file, such as the time at which it was last changed.
    version = models.CharField(max_length=100, blank=True)
    received = models.PositiveBigIntegerField(default=0)
    touched_at = models.DateTimeField()

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(received__lte=F("size")), name="upload_within_its_size")]


class Piece(Row):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="pieces")
    offset = models.PositiveBigIntegerField()
    file = models.FileField(upload_to="uploads")

    class Meta:
        ordering = ["offset"]
        constraints = [models.UniqueConstraint(fields=["upload", "offset"], name="one_piece_a_place")]
