"""Questions and photos from her family: sending them, and reading what came of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from companion import boundaries
from companion.guide.models import FamilyAnswer, FamilyQuestion
from companion.replies.cleaner import sentences
from core import audit
from core.access import Purpose, Scope, locked, refresh_live_calls
from core.custody import ledger
from core.errors import Forbidden, NotFound
from core.media import photos
from core.sources import conversations, overlays
from core.sources.conversations import TranscriptLine

MOST_WAITING = 20
State = FamilyQuestion.State


@dataclass(frozen=True)
class Progress:
    """A question as one viewer may see it."""

    question: FamilyQuestion
    state: State
    held: bool
    """It waits, and will not be offered, because it touches a topic that is kept clear of."""
    answer: list[TranscriptLine]
    conversation_id: UUID | None
    may_withdraw: bool

    @property
    def has_photo(self) -> bool:
        return bool(self.question.photo)


def questions(scope: Scope) -> QuerySet[FamilyQuestion]:
    rows = FamilyQuestion.objects.filter(elder=scope.elder).order_by("-created_at", "pk")
    return rows if scope.sees_words else rows.none()


def access_question(scope: Scope, question_id: UUID) -> FamilyQuestion:
    if question := questions(scope).filter(pk=question_id).first():
        return question
    raise NotFound


def may_send(scope: Scope) -> bool:
    """Whoever could read her answer, readers too."""
    return scope.sees_words and not scope.is_memorial


def send(scope: Scope, asker: str, text: str = "", photo: UploadedFile[bytes] | None = None) -> FamilyQuestion:
    if not may_send(scope):
        raise Forbidden
    asker, text = (" ".join(conversations.storable(words).split()) for words in (asker, text))
    if not sentences(asker):
        raise ValidationError({"asker": _("Write a word or a name.")})
    if not (sentences(text) or photo):
        raise ValidationError({"text": _("Write a question or choose a photo.")})
    try:
        picture = photos.clean(photo) if photo else None
    except ValidationError as refusal:
        raise ValidationError({"photo": refusal.messages}) from refusal
    with transaction.atomic():
        scope = locked(scope, Purpose.VIEW)
        if questions(scope).filter(state=State.WAITING).count() >= MOST_WAITING:
            raise ValidationError(_("%(most)d questions are already waiting.") % {"most": MOST_WAITING})
        question = FamilyQuestion(elder=scope.elder, sent_by=scope.user, asker=asker, text=text)
        if picture:
            picture.store(question.photo)
        question.save()
        audit.record(scope, "question.sent", question)
    return question


@transaction.atomic
def withdraw(scope: Scope, question_id: UUID) -> None:
    """Her answer stays in the transcript."""
    scope = locked(scope, Purpose.VIEW)
    question = access_question(scope, question_id)
    if not may_withdraw(scope, question):
        raise Forbidden
    audit.record(scope, "question.withdrawn", question)
    if question.state == State.WAITING:
        refresh_live_calls(scope.elder)
    ledger.record_removal(scope.elder, question)
    discard(questions(scope).filter(pk=question_id))


def may_withdraw(scope: Scope, question: FamilyQuestion) -> bool:
    is_own = scope.user is not None and question.sent_by_id == scope.user.pk
    return scope.may_edit or (is_own and not scope.is_memorial)


def discard(rows: QuerySet[FamilyQuestion]) -> None:
    photos.discard([name for name in rows.values_list("photo", flat=True) if name])
    rows.delete()


def progress(scope: Scope, rows: Sequence[FamilyQuestion]) -> list[Progress]:
    """An answer that is wholly sealed or taken back looks like none, so that it leaves no trace."""
    question_of = dict(FamilyAnswer.objects.filter(question__in=rows).values_list("turn", "question"))
    answers: dict[UUID, list[TranscriptLine]] = {row.pk: [] for row in rows}
    conversation_of = {}
    for turn in scope.turns().filter(pk__in=question_of):
        text = overlays.shown(turn).strip()
        if any(character.isalnum() for character in text):
            audible = scope.hears_voice and overlays.audible(turn)
            line = TranscriptLine(turn.pk, turn.speaker, "", text, turn.said_at, turn.typed, turn.doubtful, audible)
            answers[question_of[turn.pk]].append(line)
            conversation_of[question_of[turn.pk]] = turn.conversation_id
    limits = boundaries.limits(scope)
    return [
        Progress(
            row,
            State.OFFERED if row.state == State.ANSWERED and not answers[row.pk] else State(row.state),
            row.state == State.WAITING and limits.touches(row.text),
            answers[row.pk],
            conversation_of.get(row.pk),
            may_withdraw(scope, row),
        )
        for row in rows
    ]


def photo_on_offer(scope: Scope) -> FamilyQuestion | None:
    """The question whose `photo` her page should show: from when it was offered until she has moved on."""
    offered = questions(scope).filter(listening=True, offered_in__conversation__ended_at=None)
    return offered.exclude(offered_in=None).exclude(photo="").first()
