from typing import Any

from django.db import models
from django.db.models import Q

from core.models import Conversation, Elder, Mark, Row, Turn, User


class Wish(Row):
    """Her wish that some words be hidden, and the marks that hide them. It holds no words, and no caregiver sees it."""

    class Kind(models.TextChoices):
        FORGET = "forget"
        SEAL = "seal"
        NOT_HERS = "not_hers"

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    # A seal outlives the conversation in which she asked for it.
    conversation = models.ForeignKey(Conversation, models.SET_NULL, null=True, related_name="+")
    asked_in = models.ForeignKey(Turn, models.SET_NULL, null=True, related_name="+")
    # Only the device or the caregiver that asked may undo it.
    device_id = models.UUIDField(null=True)
    asked_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    marks = models.ManyToManyField[Mark, Any](Mark, related_name="wishes")
    # She asked first, and tells it afterwards.
    announced = models.BooleanField(default=False)
    undo_until = models.DateTimeField()
    settled_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "wishes"
        indexes = [models.Index(fields=["undo_until"], condition=Q(settled_at=None), name="unsettled_wishes")]


class Announcement(Row):
    """She has been told that this device was paired."""

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+")
    device_id = models.UUIDField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["elder", "device_id"], name="one_announcement_a_device")]
