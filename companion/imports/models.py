from django.db import models
from django.utils.translation import gettext_lazy as _

from companion.imports import causes
from core.models import Conversation, Elder, Row, User


class Import(Row):
    """One file that a family brought."""

    class State(models.TextChoices):
        UPLOADED = "uploaded", _("Being read")
        PREVIEWED = "previewed", _("Waiting for you")
        RUNNING = "running", _("Being imported")
        DONE = "done", _("Imported")
        FAILED = "failed", _("Not imported")
        UNDOING = "undoing", _("Being undone")
        UNDONE = "undone", _("Import undone")

    LIVE = (State.UPLOADED, State.PREVIEWED, State.RUNNING, State.DONE)
    BUSY = (State.UPLOADED, State.RUNNING, State.UNDOING)

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+")
    uploaded_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=20)
    name = models.CharField(max_length=200)
    size = models.PositiveBigIntegerField()
    # Deleted once any of its words are erased.
    original = models.FileField(upload_to="imports/%Y/%m", blank=True)
    # SHA-256 of its bytes, and of its words alone.
    digest = models.CharField(max_length=64)
    fingerprint = models.CharField(max_length=64, blank=True)
    state = models.CharField(max_length=20, choices=State, default=State.UPLOADED)
    # Progress through the present state, in any unit.
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    cause = models.CharField(max_length=30, blank=True)
    detail = models.JSONField(default=dict)
    layout = models.CharField(max_length=20, blank=True)
    encoding = models.CharField(max_length=20, blank=True)
    # `previews.of` makes it. It holds words, and is emptied when the import starts.
    preview = models.JSONField(default=dict)
    her_labels = models.JSONField(default=list)
    recorded_at = models.DateTimeField(null=True)
    # Once undone: keyed digests of the lines in which she had hidden anything, which no later import brings back.
    withheld = models.JSONField(default=list)

    class Meta:
        indexes = [models.Index(fields=["elder", "-created_at"])]

    @property
    def percent(self) -> int:
        return min(100 * self.done // self.total, 100) if self.total else 0

    @property
    def message(self) -> str:
        return causes.word(self.cause, self.detail) if self.cause else ""

    @property
    def is_busy(self) -> bool:
        return self.state in self.BUSY


class Part(Row):
    """As much of an import as one job can store and extract. It becomes a conversation with the same id."""

    source = models.ForeignKey(Import, models.CASCADE, related_name="parts")
    position = models.PositiveIntegerField()
    # Emptied once they are turns.
    lines = models.JSONField(default=list)
    stored = models.PositiveIntegerField(default=0)
    conversation = models.OneToOneField(Conversation, models.SET_NULL, null=True, related_name="import_part")
    finished = models.BooleanField(default=False)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["source", "position"], name="one_part_a_place")]
