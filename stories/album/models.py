from django.db import models

from core.models import Elder, Row
from memory.graph.models import MAX_NAME, Entity
from stories.models import StoryThread

MAX_CAPTION = 300
MAX_WHEN = 40


class Photo(Row):
    """The family's picture, not her words: its caption is never a source for a memory."""

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+")
    image = models.FileField(upload_to="album/%Y/%m")
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    # Of the picture as first cleaned, so that neither a file's name nor its metadata makes it another.
    digest = models.CharField(max_length=64)
    caption = models.CharField(max_length=MAX_CAPTION, blank=True)
    # In the family's words, such as 1962年春. A file's own date is often that of the scan.
    when = models.CharField(max_length=MAX_WHEN, blank=True)
    added_by = models.CharField(max_length=60, blank=True)
    deleted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["elder", "digest"], name="one_photo_a_picture")]


class StoryPhoto(Row):
    photo = models.ForeignKey(Photo, models.CASCADE, related_name="stories")
    thread = models.ForeignKey(StoryThread, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["photo", "thread"], name="one_photo_once_a_story")]


class PersonPhoto(Row):
    """It holds the graph's key for a person, not a row of the graph, which is rebuilt and does not travel."""

    photo = models.ForeignKey(Photo, models.CASCADE, related_name="people")
    kind = models.CharField(max_length=10, choices=Entity.Kind)
    key = models.CharField(max_length=MAX_NAME)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["photo", "kind", "key"], name="one_photo_once_a_word")]
