from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from core.models import Derived, Elder, Row, User

MAX_CONTENT = 500
HEALTH_CATEGORIES = ("sleep", "diet", "activity", "medication", "discomfort")


class Memory(Derived):
    """One fact. A change makes a new row and closes the old one, so that the history stays."""

    class Type(models.TextChoices):
        GENERAL = "general", _("General")
        HEALTH = "health", _("Health")

    class Category(models.TextChoices):
        PREFERENCE = "preference", _("Likes and dislikes")
        HABIT = "habit", _("Habits")
        FAMILY = "family", _("Family and friends")
        PROFILE = "profile", _("Background")
        EVENT = "event", _("Life events")
        PLAN = "plan", _("Plans")
        SLEEP = "sleep", _("Sleep")
        DIET = "diet", _("Eating")
        ACTIVITY = "activity", _("Activity")
        MEDICATION = "medication", _("Medication")
        DISCOMFORT = "discomfort", _("Discomfort")

    class About(models.TextChoices):
        SELF = "self"
        OTHER = "other"

    class Status(models.TextChoices):
        ACTIVE = "active"
        REVIEW = "review", _("Needs checking")
        SUPERSEDED = "superseded"
        EXPIRED = "expired"
        # Emptied, and kept with its spans so that no rerun restores it.
        DELETED = "deleted"

    class Authority(models.IntegerChoices):
        OBSERVED = 1, _("Observed")
        REPORTED = 2, _("Said by someone else")
        HERS = 3, _("In their own words")

    class Doubt(models.TextChoices):
        MISHEARD = "misheard", _("Weilu may have misheard this.")
        CONTRADICTION = "contradiction", _("This differs from something said or written before.")

    type = models.CharField(max_length=10, choices=Type)
    category = models.CharField(max_length=20, choices=Category)
    # A general memory that names an illness or its treatment is guarded as a health memory is.
    touches_health = models.BooleanField(default=False)
    about = models.CharField(max_length=10, choices=About, default=About.SELF)
    subject = models.CharField(max_length=60, blank=True)
    content = models.TextField()
    status = models.CharField(max_length=20, choices=Status, default=Status.ACTIVE)
    doubt = models.CharField(max_length=20, choices=Doubt, blank=True)
    confidence = models.FloatField(default=1.0)
    importance = models.FloatField(default=0.5)
    authority = models.PositiveSmallIntegerField(choices=Authority, default=Authority.HERS)
    said_at = models.DateTimeField()
    # When it happened, in her own phrase. It is never turned into a year.
    time_phrase = models.CharField(max_length=100, blank=True)
    # The range that we take the phrase to mean, for ordering and search. The end is exclusive.
    happened_from = models.DateTimeField(null=True)
    happened_until = models.DateTimeField(null=True)
    valid_until = models.DateTimeField(null=True)
    # How she introduced it, and her words for what it undoes: an older fact that is read later must yield to it too.
    change = models.CharField(max_length=10, blank=True)
    withdrawn = models.CharField(max_length=100, blank=True)
    # Made within a call from her own sentence. Extraction replaces it if it finds the same change.
    provisional = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=1)
    replaces = models.ForeignKey("self", models.SET_NULL, null=True, related_name="replacements")
    # Set when a caregiver, not she, chose these words.
    written_by = models.CharField(max_length=60, blank=True)
    confirmed_at = models.DateTimeField(null=True)
    confirmed_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        verbose_name_plural = "memories"
        indexes = [
            models.Index(fields=["elder", "status", "-said_at"]),
            models.Index(fields=["elder", "updated_at"]),
            models.Index(fields=["valid_until"], condition=Q(status="active"), name="memories_by_expiry"),
            models.Index(fields=["elder"], condition=Q(provisional=True), name="provisional_memories"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(type="health", category__in=HEALTH_CATEGORIES)
                | (Q(type="general") & ~Q(category__in=HEALTH_CATEGORIES)),
                name="memory_type_follows_category",
            )
        ]

    @property
    def is_hers(self) -> bool:
        return self.authority == self.Authority.HERS


class Verdict(Row):
    """What a proposal was found to be. It holds no words. Updates and contradictions make up a memory's history."""

    class Kind(models.TextChoices):
        DUPLICATE = "duplicate"
        UPDATE = "update"
        CONTRADICTION = "contradiction"
        UNRELATED = "unrelated"

    class Reason(models.TextChoices):
        NEW = "new", _("First mentioned")
        REPEATED = "repeated", _("Said again")
        FULLER = "fuller", _("Told more fully")
        CHANGED = "changed", _("Things changed")
        CORRECTED = "corrected", _("Put right in their own words")
        CANCELLED = "cancelled", _("The plan changed")
        DIED = "died", _("They are no longer there")
        DIFFERS = "differs", _("Told differently")
        REMAINDER = "remainder", _("Part of it changed")
        OUTRANKED = "outranked", _("A surer source says otherwise")
        EDITED = "edited", _("Corrected by hand")

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+")
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="verdicts")
    # The version that gave way to `memory`, or would if `memory` were confirmed.
    earlier = models.ForeignKey(Memory, models.CASCADE, null=True, related_name="challenges")
    kind = models.CharField(max_length=20, choices=Kind)
    reason = models.CharField(max_length=20, choices=Reason)


class Key(Row):
    """A word or a slot by which a later fact finds this one, without reading them all."""

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+", db_index=False)
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="keys")
    key = models.CharField(max_length=40)
    said_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["elder", "key", "-said_at"])]


class Deletion(Row):
    """Nothing said before it that has this digest becomes a memory. With no digest, all memories were cleared."""

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+", db_index=False)
    digest = models.CharField(max_length=64, blank=True)

    class Meta:
        indexes = [models.Index(fields=["elder", "digest"])]
