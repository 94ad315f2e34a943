"""What Viking should hold and what it is known to hold. No row has anyone's words, and all outlive the elder."""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from core import clock
from core.models import Elder, Row, User


class Identity(Row):
    """An elder as Viking knows her. Once she is erased it is only a digest, and what is still to be deleted."""

    user_id = models.CharField(_("id in Viking"), max_length=66, unique=True)
    elder = models.OneToOneField(Elder, models.SET_NULL, null=True, related_name="+")
    # Her main caregivers when she was erased, who are shown that the deletion is pending.
    awaited_by = models.ManyToManyField(User, related_name="+")
    # Each change to her data raises `changes`; her records have followed `planned` of them.
    changes = models.PositiveIntegerField(default=1)
    planned = models.PositiveIntegerField(default=0)
    planned_at = models.DateTimeField(default=clock.now)
    # The settings under which she was last planned.
    setup = models.CharField(max_length=16, blank=True)
    # Everything of hers is to go, in two requests.
    purging = models.BooleanField(default=False)
    transcripts_sent = models.BooleanField(_("transcripts were sent"), default=False)
    written_at = models.DateTimeField(default=clock.now)
    due_at = models.DateTimeField(null=True, default=clock.now, db_index=True)
    survey_at = models.DateTimeField(_("next comparison"), null=True, default=clock.now)
    # While a survey is under way: when it began, and where its next page begins.
    survey_began_at = models.DateTimeField(null=True)
    survey_cursor = models.BigIntegerField(null=True)
    # Empty until Viking has been compared with the records, and again after a restore.
    surveyed_at = models.DateTimeField(_("last compared"), null=True)
    drift = models.PositiveIntegerField(_("differences found"), default=0)
    error = models.CharField(_("last error"), max_length=300, blank=True)

    class Meta:
        verbose_name = _("Viking identity")
        verbose_name_plural = _("Viking identities")


class Record(Row):
    """One thing in Viking, or on its way there or out."""

    class Kind(models.TextChoices):
        EVENT = "event", pgettext_lazy("viking", "Memory")
        PROFILE = "profile", pgettext_lazy("viking", "Profile")
        SESSION = "session", pgettext_lazy("viking", "Transcript")

    class Path(models.TextChoices):
        MIRRORED = "mirrored", _("Made by Weilu")
        CONFIRMED = "confirmed", _("Confirmed by a person")
        EXTRACTED = "extracted", _("Extracted by Viking")
        STRAY = "stray", _("Found in Viking with no source here")

    class Wanted(models.TextChoices):
        ABSENT = "absent", pgettext_lazy("viking", "Absent")
        PRESENT = "present", pgettext_lazy("viking", "Present")

    class State(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("viking", "Waiting to be sent")
        SUBMITTED = "submitted", pgettext_lazy("viking", "Submitted")
        SEARCHABLE = "searchable", pgettext_lazy("viking", "Searchable")
        REVISED = "revised", pgettext_lazy("viking", "Revised")
        DELETING = "deleting", pgettext_lazy("viking", "Deletion submitted")
        DELETED = "deleted", pgettext_lazy("viking", "Deleted")

    identity = models.ForeignKey(Identity, models.CASCADE, related_name="records", db_index=False)
    kind = models.CharField(_("kind"), max_length=10, choices=Kind)
    path = models.CharField(pgettext_lazy("viking", "path"), max_length=10, choices=Path)
    # The memory or the conversation. No foreign key, since the record must outlive it.
    source_id = models.UUIDField(pgettext_lazy("viking", "source"), null=True, db_index=True)
    provider_ref = models.CharField(_("id in Viking"), max_length=200, blank=True)
    wanted = models.CharField(pgettext_lazy("viking", "wanted"), max_length=10, choices=Wanted, default=Wanted.PRESENT)
    state = models.CharField(_("state"), max_length=10, choices=State, default=State.WAITING)
    # Keyed digests of what it should say, and of what was last sent.
    digest = models.CharField(max_length=64, blank=True)
    sent_digest = models.CharField(max_length=64, blank=True)
    revisions = models.PositiveIntegerField(pgettext_lazy("viking", "revisions"), default=0)
    # For a session: Viking's ids of its events, once it has extracted them, and those that a survey has yet to see.
    event_refs = models.JSONField(null=True)
    unseen_refs = models.JSONField(null=True)
    # Since it last changed or was confirmed.
    attempts = models.PositiveIntegerField(_("attempts"), default=0)
    next_try_at = models.DateTimeField(_("next try"), null=True, default=clock.now)
    # Taken before a write and given up with a clear answer. While it is held, the write may yet show up in Viking.
    leased_until = models.DateTimeField(null=True)
    pending_since = models.DateTimeField(_("pending since"), null=True, default=clock.now)
    sent_at = models.DateTimeField(_("last sent"), null=True)
    seen_at = models.DateTimeField(_("last seen in Viking"), null=True)
    error = models.CharField(_("last error"), max_length=300, blank=True)

    class Meta:
        verbose_name = _("Viking record")
        verbose_name_plural = _("Viking records")
        indexes = [
            models.Index(fields=["identity", "provider_ref"]),
            models.Index(
                fields=["identity", "wanted", "next_try_at"], condition=~Q(next_try_at=None), name="viking_to_send"
            ),
            models.Index(fields=["pending_since"], condition=~Q(pending_since=None), name="viking_pending"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["identity", "kind", "source_id"], condition=Q(wanted="present"), name="one_copy_in_viking"
            ),
            models.CheckConstraint(
                condition=Q(state__in=["searchable", "revised"], wanted="present", pending_since=None)
                | Q(state="deleted", wanted="absent", pending_since=None)
                | Q(state__in=["waiting", "submitted", "deleting"], pending_since__isnull=False),
                name="pending_until_viking_confirms",
            ),
        ]

    @property
    def is_wanted(self) -> bool:
        return self.wanted == self.Wanted.PRESENT


class Pace(models.Model):
    """One rate limit, shared by every process."""

    lane = models.CharField(max_length=10, primary_key=True)
    free_at = models.DateTimeField()
    failures = models.PositiveIntegerField(db_default=0)

    def __str__(self) -> str:
        return self.lane
