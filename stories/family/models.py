from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from core.models import Derived, User
from stories.models import StoryThread

MAX_TEXT = 2000


class Addition(Derived):
    """What a relative puts beside a story. It is no turn, so no extraction, search or reply ever reads it.

    Its spans are those of the story that its author read, since it may repeat them: sealing any of them hides it.
    """

    class Kind(models.TextChoices):
        COMMENT = "comment", _("A comment")
        DIFFERENTLY = "differently", _("I remember it differently")
        PHOTO = "photo", _("A photo")

    thread = models.ForeignKey(StoryThread, models.CASCADE, related_name="additions")
    kind = models.CharField(max_length=20, choices=Kind)
    text = models.TextField(blank=True, max_length=MAX_TEXT)
    photo = models.FileField(upload_to="family/", blank=True)
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # It outlives the account, so that the words are never left to look like hers.
    author_name = models.CharField(max_length=60)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(kind="photo") | ~Q(text=""), name="addition_has_words"),
            models.CheckConstraint(condition=~Q(author_name=""), name="addition_is_signed"),
        ]
