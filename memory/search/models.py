from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from core.models import Elder
from core.models.base import Row

MAX_ARTICLE = 300
"""It may be spoken whole, and must fit beside her brief."""


class Layer(models.TextChoices):
    """Each is indexed apart, so that whatever is found can be traced to one."""

    MEMORY = "memory", _("Memories")
    TURN = "turn", _("Conversations")
    LIBRARY = "library", _("Library")


class Entry(models.Model):
    """The terms and vectors of one memory, turn or article.

    Triggers add an entry, and empty it in the very transaction that changes, seals or deletes its words, whoever
    does that. It has no foreign key: it stays for a day as `gone`, so that other processes learn of the deletion.
    """

    owner = models.UUIDField(help_text="The elder. For the library, the nil UUID.")
    layer = models.CharField(max_length=10, choices=Layer)
    row_id = models.UUIDField()
    gone = models.BooleanField(db_default=False)
    # Which edition of the tagger wrote `terms`; 0 until a job has read the words.
    edition = models.PositiveSmallIntegerField(db_default=0)
    terms = models.BinaryField(null=True)
    embedder = models.CharField(max_length=200, db_default="")
    width = models.PositiveIntegerField(db_default=0)
    # Half-precision rows, one for each piece of the text.
    vectors = models.BinaryField(null=True)
    # A trigger sets these three on every write. `writer` is the id of the transaction.
    revision = models.BigIntegerField(db_default=0)
    writer = models.BigIntegerField(db_default=0)
    changed_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["row_id", "owner"], name="one_entry_a_row")]
        indexes = [
            models.Index(fields=["owner", "layer", "writer"]),
            models.Index(fields=["owner", "layer", "edition"], condition=Q(gone=False), name="entries_by_edition"),
            models.Index(fields=["owner", "layer", "embedder"], condition=Q(gone=False), name="entries_by_embedder"),
            models.Index(fields=["changed_at"], condition=Q(gone=True), name="gone_entries"),
        ]

    def __str__(self) -> str:
        return f"Entry {self.row_id}"


class Article(Row):
    """Something that ops staff wrote for every elder. It is never a memory, and never cited as hers."""

    class Kind(models.TextChoices):
        KNOWLEDGE = "knowledge", _("General knowledge")
        ERA = "era", _("Note on an era")
        QUESTION = "question", _("Question to ask")

    language = models.CharField(_("language"), max_length=10, choices=Elder.Script)
    kind = models.CharField(_("kind"), max_length=20, choices=Kind, default=Kind.KNOWLEDGE)
    title = models.CharField(
        _("title"), max_length=200, help_text=_("What it is about, in the words that an elder would use.")
    )
    text = models.TextField(
        _("text"),
        max_length=MAX_ARTICLE,
        help_text=_("Plain sentences, fit to be spoken. Nothing about any one person."),
    )
    published = models.BooleanField(_("published"), default=True)

    class Meta:
        verbose_name = _("library article")
        verbose_name_plural = _("library articles")

    def __str__(self) -> str:
        return self.title
