"""Only what the family chose is stored. Everything else about the book is proposed afresh from her stories."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from core.models import Elder, Row, User
from stories.album.models import Photo
from stories.models import StoryRevision, StoryThread

MAX_TITLE = 40
MAX_DEDICATION = 400
UNPLACED = "other"
STAGES = [*StoryThread.Stage.choices, (UNPLACED, _("More stories"))]


class Book(Row):
    elder = models.OneToOneField(Elder, models.CASCADE, related_name="+")
    title = models.CharField(max_length=MAX_TITLE, blank=True)
    subtitle = models.CharField(max_length=MAX_TITLE, blank=True)
    dedication = models.TextField(max_length=MAX_DEDICATION, blank=True)
    # Empty follows her own.
    script = models.CharField(max_length=10, choices=Elder.Script, blank=True)
    cover = models.ForeignKey(Photo, models.SET_NULL, null=True, related_name="+")
    # Whether photos that belong to no story are printed after the stories.
    with_album = models.BooleanField(default=True)


class Chapter(Row):
    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+")
    stage = models.CharField(max_length=20, choices=STAGES)
    title = models.CharField(max_length=MAX_TITLE, blank=True)
    position = models.PositiveSmallIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["elder", "stage"], name="one_chapter_a_stage")]


class Entry(Row):
    """A story's place in the book, and the wording that is pinned there."""

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+")
    thread = models.OneToOneField(StoryThread, models.CASCADE, related_name="+")
    revision = models.ForeignKey(StoryRevision, models.SET_NULL, null=True, related_name="+")
    # These two are set once someone moves it. Until then her own time phrases place it.
    stage = models.CharField(max_length=20, choices=STAGES, blank=True)
    position = models.PositiveSmallIntegerField(null=True)
    left_out = models.BooleanField(default=False)
    polished = models.BooleanField(default=False)


class Edition(Row):
    """The book as it was last made. Making it again replaces the row."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting to begin")
        FETCHING = "fetching", _("Fetching the typesetter and its fonts, this once")
        GATHERING = "gathering", _("Gathering stories and photos")
        TYPESETTING = "typesetting", _("Setting the pages")
        READY = "ready", _("Ready")
        FAILED = "failed", _("The book could not be made")
        WITHDRAWN = "withdrawn", _("The last copy was deleted")

    class Fault(models.TextChoices):
        EMPTY = "empty"
        GLYPH = "glyph"
        DOWNLOAD = "download"
        OTHER = "other"

    UNFINISHED = (State.WAITING, State.FETCHING, State.GATHERING, State.TYPESETTING)

    elder = models.OneToOneField(Elder, models.CASCADE, related_name="+")
    asked_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    large_print = models.BooleanField(default=False)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    percent = models.PositiveSmallIntegerField(default=0)
    fault = models.CharField(max_length=10, choices=Fault, blank=True)
    # For a missing glyph: the character, and the title of the story or section that has it.
    character = models.CharField(max_length=20, blank=True)
    place = models.CharField(max_length=200, blank=True)
    # Digests of all that it prints; see `holdings`.
    holds = models.JSONField(default=list)
    fingerprint = models.CharField(max_length=32, blank=True)
    page_count = models.PositiveSmallIntegerField(default=0)
    pdf = models.FileField(upload_to="books", blank=True)
    epub = models.FileField(upload_to="books", blank=True)
    docx = models.FileField(upload_to="books", blank=True)

    @property
    def is_ready(self) -> bool:
        return self.state == self.State.READY

    @property
    def is_unfinished(self) -> bool:
        return self.state in self.UNFINISHED


class Preview(Row):
    edition = models.ForeignKey(Edition, models.CASCADE, related_name="previews")
    number = models.PositiveSmallIntegerField()
    image = models.FileField(upload_to="books")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["edition", "number"], name="one_preview_a_page")]
