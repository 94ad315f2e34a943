"""The graph's layers: the elder, themes, entities and evidence. Also its snapshots, and the profile."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from core.models import Conversation, Derived, Elder, Row
from memory.models import Memory
from memory.observations.models import Observation

MAX_NAME = 40


class Theme(models.TextChoices):
    """How an entity relates to her. One entity may stand under several."""

    FAMILY = "family", pgettext_lazy("theme", "Family")
    FRIENDS = "friends", pgettext_lazy("theme", "Friends")
    PLACES = "places", pgettext_lazy("theme", "Places")
    WORK = "work", pgettext_lazy("theme", "Work")
    LIKES = "likes", pgettext_lazy("theme", "Likes")
    DISLIKES = "dislikes", pgettext_lazy("theme", "Dislikes")
    HABITS = "habits", pgettext_lazy("theme", "Often does")
    LEARNING = "learning", pgettext_lazy("theme", "Learning")
    INTERESTS = "interests", pgettext_lazy("theme", "Seen to enjoy")


class Entity(Row):
    """One of her words for someone or something. It is shown only through evidence that the viewer may read."""

    class Kind(models.TextChoices):
        NAME = "name"
        # 女儿, neighbour: whoever that is.
        ROLE = "role"
        PLACE = "place"
        THING = "thing"

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    # Folded, and equal for synonyms.
    key = models.CharField(max_length=MAX_NAME)
    # A caregiver says that it is no one, or nothing of hers.
    dismissed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["elder", "kind", "key"], name="one_entity_a_word")]


class Alias(Derived):
    """Two words for one person. People are worked out from these on reading, so hiding one parts them at once."""

    entity = models.ForeignKey(Entity, models.CASCADE, related_name="+")
    same_as = models.ForeignKey(Entity, models.CASCADE, related_name="+")
    memory = models.ForeignKey(Memory, models.CASCADE, null=True, related_name="+")
    # Set when a caregiver, not her words, decided. Then it may also say that they are two people.
    written_by = models.CharField(max_length=60, blank=True)
    apart = models.BooleanField(default=False)


class Edge(Row):
    """From one of her themes to an entity."""

    entity = models.ForeignKey(Entity, models.CASCADE, related_name="edges")
    theme = models.CharField(max_length=20, choices=Theme)
    # Each mention adds to it and it fades; this is its value at `weighed_at`.
    weight = models.FloatField(default=0)
    weighed_at = models.DateTimeField()
    # Mentions whose evidence compaction removed.
    trimmed = models.PositiveIntegerField(default=0)
    archived = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entity", "theme"], name="one_edge_a_theme")]


class Evidence(Derived):
    """One mention: in a memory, in an observation or, with neither, in a turn of hers."""

    edge = models.ForeignKey(Edge, models.CASCADE, related_name="evidence")
    word = models.CharField(max_length=MAX_NAME)
    said_at = models.DateTimeField()
    memory = models.ForeignKey(Memory, models.CASCADE, null=True, related_name="+")
    observation = models.ForeignKey(Observation, models.CASCADE, null=True, related_name="+")
    # 女儿小芳 is one mention of 小芳; the role's evidence is kept only for its word.
    beside_name = models.BooleanField(default=False)


class Progress(Row):
    """How far her graph and profile have followed her memories."""

    elder = models.OneToOneField(Elder, models.CASCADE, related_name="+")
    memories_until = models.DateTimeField(null=True)
    profile_digest = models.CharField(max_length=64, blank=True)


class ConversationRead(Row):
    conversation = models.OneToOneField(Conversation, models.CASCADE, related_name="graph_read")
    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+")
    generation = models.PositiveIntegerField()


class Snapshot(Row):
    """Her edges' weights in one week. It holds no words, so it cannot keep what was taken back."""

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+")


class SnapshotEdge(Row):
    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="edges")
    edge = models.ForeignKey(Edge, models.CASCADE, related_name="+")
    weight = models.FloatField()


class Mend(Row):
    """A name that is misheard, and how it is written. It holds for later calls too."""

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+")
    wrong = models.CharField(max_length=MAX_NAME)
    right = models.CharField(max_length=MAX_NAME)
    written_by = models.CharField(max_length=60)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["elder", "wrong"], name="one_mend_a_name")]


class ProfileSentence(Derived):
    """Hidden as soon as any memory behind it stops holding, and replaced by the next rebuild."""

    class Section(models.TextChoices):
        BACKGROUND = "background", pgettext_lazy("profile", "Background")
        LIFE = "life", pgettext_lazy("profile", "Life")
        PEOPLE = "people", pgettext_lazy("profile", "Family and friends")
        TASTES = "tastes", pgettext_lazy("profile", "Tastes")
        DAYS = "days", pgettext_lazy("profile", "Daily life")
        OBSERVED = "observed", _("What others have noticed")

    section = models.CharField(max_length=20, choices=Section)
    position = models.PositiveIntegerField()
    text = models.TextField()
    memories = models.ManyToManyField(Memory, related_name="+")
    observation = models.ForeignKey(Observation, models.CASCADE, null=True, related_name="+")

    class Meta:
        ordering = ["position"]
