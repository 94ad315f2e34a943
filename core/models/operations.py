"""Records of running the service. They hold ids and keys, never anyone's words."""

from uuid import UUID

from django.db import models
from django.db.models import Q
from django.utils.translation import pgettext_lazy

from core import clock
from core.models.accounts import Organisation, User
from core.models.base import Row
from core.models.elders import Elder


class AuditEvent(Row):
    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="+")
    # No foreign key: the record of an erasure outlives the elder.
    elder_id = models.UUIDField(null=True, db_index=True)
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    action = models.CharField(max_length=60)
    target_id = models.UUIDField(null=True, db_index=True)
    detail = models.JSONField(default=dict)

    class Meta:
        indexes = [
            models.Index(fields=["created_at"], name="events_by_age"),
            models.Index(fields=["action", "created_at"], name="events_by_action"),
        ]


class Visit(Row):
    """Someone opened one kind of page about her, once or more within an hour."""

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="visits")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # The part of the address that names what was opened, such as `stories`.
    route = models.CharField(max_length=100)
    hour = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["elder", "hour", "user", "route"], name="one_visit_an_hour")]


class Job(Row):
    class State(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("job", "Waiting")
        DONE = "done", pgettext_lazy("job", "Done")
        DEAD = "dead", pgettext_lazy("job", "Dead")

    kind = models.CharField(max_length=60)
    # None for work that is about no one, such as an evaluation.
    elder = models.ForeignKey(Elder, models.CASCADE, null=True, related_name="jobs")
    target_id = models.UUIDField(null=True, db_index=True)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    run_after = models.DateTimeField(default=clock.now)
    error = models.CharField(max_length=300, blank=True)
    # Whether the last error was of a kind that passes by itself.
    transient = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["run_after"], condition=Q(state="waiting"), name="waiting_jobs"),
            models.Index(fields=["created_at"], condition=Q(state="dead"), name="dead_jobs"),
            models.Index(fields=["created_at"], name="jobs_by_age"),
        ]

    @property
    def her_id(self) -> UUID:
        """For the kinds of job that are always about an elder."""
        assert self.elder_id
        return self.elder_id


class Chore(models.Model):
    """When a piece of periodic work last began, and how far it has come."""

    name = models.CharField(max_length=200, primary_key=True)
    began_at = models.DateTimeField()
    # None once it has finished.
    touched_at = models.DateTimeField(null=True)
    # The key of the last row that a round has dealt with.
    reached = models.CharField(max_length=40, blank=True)

    def __str__(self) -> str:
        return self.name


class Attempt(Row):
    """One try at something throttled, under a digest of who tried."""

    key = models.CharField(max_length=64, db_index=True)
