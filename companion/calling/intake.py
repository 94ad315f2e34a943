"""Saving what is said, and handing a finished conversation to extraction."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from companion.grounding.secrets import find_secrets
from companion.summaries import unextracted
from core import clock
from core.access import COMPANION, Purpose, Scope, access_elder, locked
from core.models import Consent, Conversation, Elder, Job, SourceKind, Speaker, Turn
from core.sources import conversations, retraction
from core.sources.retraction import Passage
from core.work import jobs
from core.work.schedule import in_batches

EXTRACT = "conversation.extract"
SECRET_REACH = 4
"""Turns back: a number may follow its introduction after a pause, or answer the other side's question."""
ABANDONED_AFTER = timedelta(minutes=10)
AGREED_LATELY = timedelta(hours=1)

on_uploaded: list[Callable[[Scope, Turn], object]] = []
"""Each is given every turn of hers in a transcript, which no act hears."""
on_answer: list[Callable[[Scope, Turn], object]] = []
"""Each is given every turn that is not hers, in a conversation with anything hidden."""


@dataclass(frozen=True)
class UploadedLine:
    speaker: str
    text: str
    speaker_name: str = ""
    external_id: str = ""


def save_turn(conversation: Conversation, speaker: str, text: str, **fields: Any) -> Turn:
    """Call it under the elder's lock. Secrets are masked from the moment that the turn exists."""
    return _save(conversation, _latest(conversation.turns.all()), speaker, text, **fields)


def insert_turn(conversation: Conversation, sequence: int, speaker: str, text: str, **fields: Any) -> Turn:
    """Like `save_turn`, in a given place. It may reveal that the turns after it, already saved, hold a secret."""
    turns = _latest(conversation.turns.filter(sequence__lt=sequence))
    turns.append(turn := _save(conversation, turns, speaker, text, sequence=sequence, **fields))
    for later in conversation.turns.filter(sequence__gt=sequence)[:SECRET_REACH]:
        _mask(later, _secrets(later.text, turns))
        _look_back(turns, later.text)
        turns.append(later)
    return turn


def _save(conversation: Conversation, earlier: list[Turn], speaker: str, text: str, **fields: Any) -> Turn:
    _look_back(earlier, text)
    turn = conversations.add_turn(conversation, speaker, text, secrets=_secrets(text, earlier), **fields)
    if speaker != Speaker.ELDER and conversation.turns.filter(marks__kind__in=retraction.HIDING).exists():
        _tell(on_answer, access_elder(COMPANION, conversation.elder_id, Purpose.EXTRACT), turn)
    return turn


def _tell(listeners: list[Callable[[Scope, Turn], object]], scope: Scope, turn: Turn) -> None:
    for listener in listeners:
        listener(scope, turn)


def _latest(turns: QuerySet[Turn]) -> list[Turn]:
    return list(turns.order_by("-sequence")[:SECRET_REACH])[::-1]


def _secrets(text: str, earlier: list[Turn]) -> list[tuple[int, int]]:
    return find_secrets(text, before=" ".join(turn.text for turn in earlier[-SECRET_REACH:]))


def _look_back(earlier: list[Turn], text: str) -> None:
    """She may give the number first, and only then say what it is."""
    if hers := next((turn for turn in reversed(earlier) if turn.speaker == Speaker.ELDER), None):
        number = hers.text.rstrip("。.！! ")
        _mask(hers, [(start, end) for start, end in find_secrets(f"{number}，{text}") if end <= len(number)])


def _mask(turn: Turn, secrets: list[tuple[int, int]]) -> None:
    if secrets:
        unmasked = set(secrets) - {(mark.start, mark.end) for mark in turn.marks.all()}
        retraction.mask_afterwards(turn.conversation.elder, [Passage(turn, *secret) for secret in unmasked])


@transaction.atomic
def save_transcript(scope: Scope, lines: Iterable[UploadedLine]) -> Conversation:
    conversation = conversations.begin(locked(scope, scope.purpose), SourceKind.IMPORT)
    # Her wishes reach all that she has said, whatever the uploader may read of it.
    ours = access_elder(COMPANION, scope.elder.pk, Purpose.EXTRACT)
    for line in lines:
        if text := conversations.storable(line.text):
            fields = {"speaker_name": line.speaker_name, "external_id": line.external_id}
            turn = save_turn(conversation, line.speaker, text, **fields)
            if turn.speaker == Speaker.ELDER:
                _tell(on_uploaded, ours, turn)
    finish(conversation)
    return conversation


@transaction.atomic
def finish(conversation: Conversation) -> None:
    if conversations.end(conversation.pk):
        jobs.enqueue(EXTRACT, conversation.elder, conversation.pk)


def sweep() -> None:
    """Finish calls that a crash left open, and extract what a lapse in consent left unread."""
    real = Conversation.objects.filter(elder__organisation__throwaway=False)
    for conversation in real.filter(ended_at=None, last_turn_at__lt=clock.now() - ABANDONED_AFTER):
        finish(conversation)
    agreed = Consent.objects.filter(kind=Consent.Kind.CONVERSATIONS, created_at__gt=clock.now() - AGREED_LATELY)
    _extract_unread(real.filter(elder__in=agreed.values("elder")))


@in_batches(lambda: Elder.objects.filter(organisation__throwaway=False), 200)
def sweep_everyone(elder_ids: list[UUID]) -> None:
    """For whatever else was left unread. It looks at every conversation, which is too much for once a minute."""
    _extract_unread(Conversation.objects.filter(elder__in=elder_ids))


def _extract_unread(among: QuerySet[Conversation]) -> None:
    consent = Consent.objects.filter(elder=OuterRef("elder"), kind=Consent.Kind.CONVERSATIONS, withdrawn_at=None)
    unfinished_job = Job.objects.filter(target_id=OuterRef("pk")).exclude(state=Job.State.DONE)
    for conversation in unextracted(among.exclude(ended_at=None)).filter(Exists(consent), ~Exists(unfinished_job)):
        jobs.enqueue(EXTRACT, conversation.elder, conversation.pk)
