"""Writing the next wording of a story."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.models import Span
from stories.models import StoryRevision, StorySentence, StoryThread


@dataclass(frozen=True)
class Cited:
    text: str
    spans: Sequence[Span]
    written_by: str = ""

    @classmethod
    def of(cls, sentence: StorySentence) -> "Cited":
        return cls(sentence.text, list(sentence.spans.all()), sentence.written_by)


def stored_sentences(thread: StoryThread) -> list[StorySentence]:
    """Sealed ones too, which a new revision carries over unread."""
    return list(StorySentence.objects.filter(revision_id=thread.latest_id).prefetch_related("spans"))


def add_revision(thread: StoryThread, sentences: Sequence[Cited], written_by: str = "") -> StoryRevision:
    """Earlier revisions stay as they were, confirmed or not."""
    number = thread.latest.number + 1 if thread.latest else 1
    revision = StoryRevision.objects.create(thread=thread, number=number, written_by=written_by)
    rows = StorySentence.objects.bulk_create(
        StorySentence(elder_id=thread.elder_id, revision=revision, position=i, text=s.text, written_by=s.written_by)
        for i, s in enumerate(sentences)
    )
    link = StorySentence.spans.through
    link.objects.bulk_create(
        link(storysentence=row, span=span)
        for row, sentence in zip(rows, sentences, strict=True)
        for span in set(sentence.spans)
    )
    thread.latest = revision
    if thread.her_word == StoryThread.HerWord.APPROVED:
        thread.her_word = ""
    thread.version += 1
    thread.save()
    return revision
