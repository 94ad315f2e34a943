"""What travels in an archive besides her conversations. Listing a table here is a decision that it leaks nothing."""

from django.db.models import Q, QuerySet

from companion import summaries
from companion.care import reminders
from companion.care.models import Hearing, Reminder
from companion.guide import family
from companion.guide.models import AskedQuestion, Boundary, FamilyAnswer, FamilyQuestion
from companion.models import DeclinedTopic, ExtractionRun, SummarySentence
from core.access import Scope
from core.archive.portable import after_import, register
from core.roster.models import Listing
from memory import changes
from memory import reading as memories
from memory.graph import renaming
from memory.graph.models import Mend
from memory.models import Deletion, Key, Memory, Verdict
from memory.observations import reading as observations
from memory.observations.models import Interest, Observation
from stories import reading as stories
from stories.album import keeper as album_keeper
from stories.album import reading as album
from stories.album.models import PersonPhoto, Photo, StoryPhoto
from stories.books import plan as book
from stories.books.models import Book, Chapter, Entry
from stories.family import additions
from stories.family.models import Addition
from stories.models import PolishedSentence, StoryElement, StoryQuestion, StoryRevision, StorySentence, StoryThread

AS_THE_SCOPE_GIVES_THEM = (
    *(Verdict, Key, Deletion, Interest),
    *(StoryRevision, StoryElement, StoryQuestion),
    *(DeclinedTopic, Boundary, AskedQuestion, FamilyAnswer, Hearing),
)


def list_tables() -> None:
    register(Memory, _memories)
    register(StoryThread, stories.threads)
    register(StorySentence, lambda scope: stories.readable(scope, StorySentence))
    register(PolishedSentence, lambda scope: stories.readable(scope, PolishedSentence))
    register(SummarySentence, summaries.readable)
    register(Reminder, reminders.visible)
    register(FamilyQuestion, family.questions)
    register(Observation, observations.readable)
    register(Mend, renaming.mends)
    register(Photo, album.photos)
    register(Addition, additions.visible)
    register(Listing)
    register(StoryPhoto, album.placings)
    register(Book, book.books)
    register(Chapter, book.chapters)
    register(Entry)
    register(PersonPhoto, album_keeper.portable_tags)
    register(ExtractionRun, left_out=("rejections",))
    for model in AS_THE_SCOPE_GIVES_THEM:
        register(model)
    after_import.append(changes.note)


def _memories(scope: Scope) -> QuerySet[Memory]:
    """A deleted one is an empty marker, and travels so that no rerun restores it."""
    return scope.rows(Memory).filter(Q(pk__in=memories.readable(scope)) | Q(status=Memory.Status.DELETED))
