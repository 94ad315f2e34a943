from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from core.models import Access, Derived, Elder, Row

LONGEST_TEXT = 120


class Reminder(Derived):
    """Mentioned in a call on its day. One that she set herself cites her request."""

    class Repeat(models.TextChoices):
        ONCE = "once", _("Once")
        WEEKLY = "weekly", _("Every week")
        YEARLY = "yearly", _("Every year")
        LUNAR = "lunar", _("Every year, by the lunar calendar")

    # For a birthday, whose it is. Blank means her own.
    text = models.CharField(max_length=LONGEST_TEXT, blank=True)
    is_birthday = models.BooleanField(default=False)
    repeat = models.CharField(max_length=10, choices=Repeat, default=Repeat.ONCE)
    first_day = models.DateField()
    # Of a yearly one, in its own calendar. The 30th and 29 February are not in every year.
    month = models.PositiveSmallIntegerField(null=True)
    day = models.PositiveSmallIntegerField(null=True)
    # Blank when she set it.
    set_by = models.CharField(max_length=60, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(is_birthday=True) | ~Q(text=""), name="reminder_has_words"),
            models.CheckConstraint(
                condition=Q(repeat__in=["once", "weekly"]) | Q(month__isnull=False, day__isnull=False),
                name="yearly_reminder_has_a_date",
            ),
        ]


class Hearing(Row):
    """The whole of a reminder reached her on one of its days."""

    reminder = models.ForeignKey(Reminder, models.CASCADE, related_name="hearings")
    day = models.DateField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["reminder", "day"], name="one_hearing_a_day")]


class Letter(Row):
    """One week's email about one elder to one relative."""

    access = models.ForeignKey(Access, models.CASCADE, related_name="letters")
    day = models.DateField()
    sent = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["access", "day"], name="one_letter_a_week")]


class Silence(Row):
    """A spell without a call that her contacts have been told of."""

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+")
    since = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["elder", "since"], name="one_notice_a_silence")]
