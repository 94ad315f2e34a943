"""Her last word on her own stories: she hears one read back, and approves or withholds it."""

from dataclasses import dataclass, replace
from uuid import UUID

from django.db import transaction

from core import audit
from core.access import Purpose, Scope, locked, refresh_live_calls
from core.custody import ledger
from core.errors import Stale
from memory import changes
from stories import reading
from stories.models import StoryThread


@dataclass(frozen=True)
class ReadBack:
    id: UUID
    version: int
    title: str
    text: str
    her_word: str
    """A value of `StoryThread.HerWord`, or empty."""
    reworded: tuple[tuple[str, str], ...] = ()
    """Each sentence in someone else's wording, after that person's name. Only `one` looks for them."""


def hers(scope: Scope, limit: int = 200) -> list[ReadBack]:
    """Newest first, the withheld too."""
    scope.require(Purpose.CONVERSE)
    threads = list(reading.standing(scope)[:limit])
    texts = reading.texts(scope, threads)
    return [_read_back(thread, texts[thread.pk]) for thread in threads if texts[thread.pk]]


def one(scope: Scope, thread_id: UUID) -> ReadBack:
    scope.require(Purpose.CONVERSE)
    thread = reading.access_thread(scope, thread_id)
    reworded = reading.sentences(scope, thread.latest_id).exclude(written_by="").values_list("written_by", "text")
    return replace(_read_back(thread, reading.texts(scope, [thread])[thread.pk]), reworded=tuple(reworded))


@transaction.atomic
def approve(scope: Scope, thread_id: UUID, *, version: int) -> None:
    """She approves the wording that she heard, so a story that has changed since raises Stale."""
    scope = locked(scope, Purpose.CONVERSE)
    thread = reading.access_thread(scope, thread_id)
    if thread.her_word != StoryThread.HerWord.APPROVED and thread.version != version:
        raise Stale
    _say(scope, thread, StoryThread.HerWord.APPROVED)


@transaction.atomic
def withhold(scope: Scope, thread_id: UUID) -> None:
    """Whatever the story has become since she heard it, and whatever she adds later."""
    scope = locked(scope, Purpose.CONVERSE)
    thread = reading.access_thread(scope, thread_id)
    _say(scope, thread, StoryThread.HerWord.WITHHELD)
    ledger.record_change(scope.elder, thread, her_word=thread.her_word)
    refresh_live_calls(scope.elder)


def _say(scope: Scope, thread: StoryThread, word: StoryThread.HerWord) -> None:
    if thread.her_word != word:
        thread.her_word = word
        thread.version += 1
        thread.save(update_fields=["her_word", "version"])
        changes.note(scope.elder)
        # The family reads the audit trail, and must not learn there that something is kept from them.
        if word == StoryThread.HerWord.APPROVED:
            audit.record(scope, "story.approved", thread)


def _read_back(thread: StoryThread, text: str) -> ReadBack:
    return ReadBack(thread.pk, thread.version, thread.title, text, thread.her_word)
