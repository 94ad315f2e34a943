"""What travels in an archive besides her conversations. Listing a table here is a decision that it leaks nothing."""

from django.db.models import Q

from companion.care import reminders
from companion.care.models import Hearing, Reminder
from companion.models import DeclinedTopic, ExtractionRun, SummarySentence
from core.archive.portable import after_import, register
from memory import changes
from memory import reading as memories
from memory.models import Memory
from stories import reading as stories
from stories.models import StoryElement, StoryQuestion, StoryRevision, StorySentence, StoryThread


def list_tables() -> None:
    # A deleted memory is an empty marker, and travels so that no rerun restores it.
    register(
        Memory,
        lambda scope: scope.rows(Memory).filter(Q(pk__in=memories.readable(scope)) | Q(status=Memory.Status.DELETED)),
        left_out=("vector", "embedder"),
    )
    register(StoryThread, stories.threads)
    register(Reminder, reminders.visible)
    for model in (StoryRevision, StorySentence, StoryElement, StoryQuestion, Hearing):
        register(model)
    for model in (ExtractionRun, SummarySentence, DeclinedTopic):
        register(model)
    after_import.append(changes.note)
