"""Writing the next wording of a story."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Max

from core.models import Conversation, Span, Speaker, Turn
from stories.life import dating
from stories.models import StoryRevision, StorySentence, StoryThread

Status = StoryRevision.Status


@dataclass(frozen=True)
class Cited:
    text: str
    spans: Sequence[Span]
    written_by: str = ""

    @classmethod
    def of(cls, sentence: StorySentence) -> "Cited":
        return cls(sentence.text, list(sentence.spans.all()), sentence.written_by)

    @property
    def first_turn(self) -> Turn:
        """Where she first said it, or else the note in which a caregiver wrote it."""
        turns = (span.turn for span in self.spans)
        return min(turns, key=lambda turn: (turn.speaker != Speaker.ELDER, turn.said_at, turn.sequence))


def stored_sentences(thread: StoryThread) -> list[StorySentence]:
    """Sealed ones too, which a new revision carries over unread."""
    return list(StorySentence.objects.filter(revision_id=thread.latest_id).prefetch_related("spans__turn"))


def settled(thread: StoryThread) -> StoryRevision | None:
    return next((revision for revision in thread.revisions.order_by("-number") if revision.is_settled), None)


def close_proposals(thread: StoryThread, status: Status) -> None:
    """Each proposal holds the ones before it, so one decision settles them all."""
    thread.revisions.filter(status=Status.PROPOSED).update(status=status)


def add_revision(
    thread: StoryThread, sentences: Sequence[Cited], written_by: str = "", conversation: Conversation | None = None
) -> StoryRevision:
    """Earlier revisions stay as they were. On top of one that a person settled, Weilu only proposes."""
    if written_by:
        close_proposals(thread, Status.DRAFT)
    revision = StoryRevision.objects.create(
        thread=thread,
        number=(thread.revisions.aggregate(last=Max("number"))["last"] or 0) + 1,
        status=Status.PROPOSED if not written_by and settled(thread) else Status.DRAFT,
        written_by=written_by,
        based_on=thread.latest,
        conversation=conversation,
    )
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
    make_latest(thread, revision)
    return revision


def make_latest(thread: StoryThread, revision: StoryRevision) -> None:
    texts = revision.sentences.values_list("text", flat=True)
    when = dating.first_when(texts, thread.last_discussed_at, thread.elder)
    thread.latest, thread.stage = revision, when.stage if when else ""
    if thread.her_word == StoryThread.HerWord.APPROVED:
        thread.her_word = ""
    thread.version += 1
    thread.save()
