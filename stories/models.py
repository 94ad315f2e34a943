from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from core.models import Conversation, Derived, Row, Turn, User

MAX_TITLE = 100
MAX_SENTENCE = 2000
MAX_REASON = 200


class StoryThread(Derived):
    """One experience, however many conversations it takes. Its own spans are those behind its title."""

    class State(models.TextChoices):
        OPEN = "OPEN", _("Can continue")
        PAUSED = "PAUSED", _("Not raised for now")
        CLOSED = "CLOSED", _("Finished stories")

    class HerWord(models.TextChoices):
        APPROVED = "approved"
        WITHHELD = "withheld"

    class Stage(models.TextChoices):
        CHILDHOOD = "childhood", _("Childhood")
        YOUTH = "youth", _("Youth")
        ADULTHOOD = "adulthood", _("Making a home and a living")
        MIDDLE_YEARS = "middle_years", _("Middle years")
        LATER_LIFE = "later_life", _("Later life")

    class Topic(models.TextChoices):
        CHILDHOOD = "childhood", _("Childhood")
        WORK = "work", _("Work")
        FAMILY = "family", _("Family")
        HOBBIES = "hobbies", _("Hobbies")
        HARDSHIP = "hardship", _("Hard times")
        JOY = "joy", _("Happy times")
        WAR = "war", _("War")
        OTHER = "other", _("Life")

    title = models.CharField(max_length=MAX_TITLE)
    # Set when a caregiver chose the title.
    titled_by = models.CharField(max_length=60, blank=True)
    topic = models.CharField(max_length=20, choices=Topic, default=Topic.OTHER)
    # Set when a caregiver placed it in her life. Otherwise her own time phrases do.
    placed_in = models.CharField(max_length=20, choices=Stage, blank=True)
    # Where her phrases place it, kept so that the brief need read no story. Empty when they do not say.
    stage = models.CharField(max_length=20, choices=Stage, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    # She declined it herself, so no caregiver may reopen it.
    declined = models.BooleanField(default=False)
    # What she said on hearing it read back. An approval lasts until the wording changes.
    her_word = models.CharField(max_length=10, choices=HerWord, blank=True)
    # Why a caregiver last retitled, paused, closed or reopened it.
    reason = models.CharField(max_length=MAX_REASON, blank=True)
    # Rises with every change, so that an edit made on an older view is noticed.
    version = models.PositiveIntegerField(default=1)
    last_discussed_at = models.DateTimeField()
    raise_after = models.DateTimeField(null=True)
    latest = models.OneToOneField("StoryRevision", models.SET_NULL, null=True, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["elder", "-last_discussed_at"])]

    @property
    def is_approved(self) -> bool:
        return self.her_word == self.HerWord.APPROVED


class StoryRevision(Row):
    """One wording of a story. Its sentences change only when their sources are taken back."""

    class Status(models.TextChoices):
        DRAFT = "draft", _("Draft")
        # New material on top of a wording that a person confirmed or wrote.
        PROPOSED = "proposed", _("New material to review")
        CONFIRMED = "confirmed", _("Confirmed")
        REJECTED = "rejected", _("Rejected")
        # A proposal that was turned down. The story stands as it was before.
        DECLINED = "declined", _("Not added")

    thread = models.ForeignKey(StoryThread, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    based_on = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    # The conversation that Weilu drafted it from.
    conversation = models.ForeignKey(Conversation, models.SET_NULL, null=True, related_name="+")
    # Empty when Weilu drafted it.
    written_by = models.CharField(max_length=60, blank=True)
    reviewed_at = models.DateTimeField(null=True)
    reviewed_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["thread", "number"], name="one_revision_a_number")]

    @property
    def is_settled(self) -> bool:
        """A person confirmed it or wrote it."""
        return self.status == self.Status.CONFIRMED or (self.status == self.Status.DRAFT and self.written_by != "")


class StorySentence(Derived):
    revision = models.ForeignKey(StoryRevision, models.CASCADE, related_name="sentences")
    position = models.PositiveIntegerField()
    text = models.TextField()
    # Set when a caregiver, not she, chose these words.
    written_by = models.CharField(max_length=60, blank=True)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["revision", "position"], name="one_sentence_a_place")]


class PolishedSentence(Derived):
    """A language model's smoother wording of a revision. It is always shown as written by AI."""

    revision = models.ForeignKey(StoryRevision, models.CASCADE, related_name="polished")
    position = models.PositiveIntegerField()
    text = models.TextField()

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["revision", "position"], name="one_polished_sentence_a_place")]


class StoryElement(Derived):
    """One mention of who, where, when or what, in her own phrase."""

    class Kind(models.TextChoices):
        PERSON = "person", _("People")
        PLACE = "place", _("Places")
        TIME = "time", _("When")
        EVENT = "event", _("What happened")
        OUTCOME = "outcome", _("How it ended")
        FEELING = "feeling", _("Feelings")

    thread = models.ForeignKey(StoryThread, models.CASCADE, related_name="elements")
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.TextField()


class StoryQuestion(Derived):
    """Something that might be asked. Its spans are what prompted it; it is never a fact."""

    class State(models.TextChoices):
        PROPOSED = "PROPOSED", pgettext_lazy("story question", "Not asked yet")
        ASKED = "ASKED", pgettext_lazy("story question", "Asked")
        ANSWERED = "ANSWERED", pgettext_lazy("story question", "Answered")
        DECLINED = "DECLINED", pgettext_lazy("story question", "Declined")

    thread = models.ForeignKey(StoryThread, models.CASCADE, related_name="questions")
    text = models.TextField()
    state = models.CharField(max_length=10, choices=State, default=State.PROPOSED)
    asked_in = models.ForeignKey(Turn, models.SET_NULL, null=True, related_name="+")
    answered_in = models.ForeignKey(Turn, models.SET_NULL, null=True, related_name="+")
