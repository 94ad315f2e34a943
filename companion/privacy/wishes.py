"""Hiding words at once, bringing them back, and making it final once the time to undo has passed."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet

from companion.calling import intake
from companion.privacy.models import Wish
from companion.privacy.requests import find_request
from core import clock
from core.access import COMPANION, Purpose, Scope, access_elder, refresh_live_calls
from core.custody import ledger
from core.models import Conversation, Job, Mark, Speaker, Turn
from core.sources import retraction
from core.sources.overlays import masked
from core.sources.retraction import Passage
from core.work import jobs
from memory import changes

SETTLE = "wish.settle"
UNDO_PERIOD = timedelta(minutes=30)
UNDO_PERIOD_FOR_EVERYTHING = timedelta(days=7)


def make(scope: Scope, kind: str, turn: Turn | None, period: timedelta = UNDO_PERIOD, **fields: object) -> Wish:
    """Like `cover` and `undo`, call it under the elder's lock."""
    return Wish.objects.create(
        elder=scope.elder,
        kind=kind,
        asked_in=turn,
        conversation_id=turn.conversation_id if turn else None,
        undo_until=clock.now() + period,
        **fields,
    )


def cover(scope: Scope, wish: Wish, passages: Iterable[Passage], *, refresh: bool = True) -> None:
    """Hide the passages, with the replies that answered or repeated them."""
    hers = list(passages)
    hidden = set(wish.marks.values_list("turn", "start", "end"))
    every = {(turn.pk, start, end): turn for turn, start, end in [*hers, *_replies(hers), *retraction.echoes(hers)]}
    new = [Passage(turn, start, end) for (key, start, end), turn in every.items() if (key, start, end) not in hidden]
    if not new:
        return
    kind = Mark.Kind.SEALED if wish.kind == Wish.Kind.SEAL else Mark.Kind.RETRACTED
    wish.marks.add(*retraction.hide(scope, new, kind))
    terms = {"wish": wish.pk, "kind": wish.kind, "undo_until": wish.undo_until}
    ledger.record("wish", scope.elder, **terms, passages=retraction.places(new))
    if wish.settled_at or not hidden:
        jobs.enqueue(SETTLE, scope.elder, wish.pk, run_after=max(wish.undo_until, clock.now()))
    if refresh:
        refresh_live_calls(scope.elder)
        changes.note(scope.elder)


def undoable(scope: Scope) -> QuerySet[Wish]:
    """Latest first."""
    wishes = Wish.objects.filter(elder=scope.elder, settled_at=None, undo_until__gt=clock.now())
    return wishes.order_by("-created_at")


def undo(scope: Scope, wish: Wish) -> None:
    touched = list(Conversation.objects.filter(turns__marks__wishes=wish).distinct())
    ledger.record("wish undone", scope.elder, wish=wish.pk)
    wish.marks.all().delete()
    if wish.asked_in and not wish.asked_by_id and (request := find_request(masked(wish.asked_in))):
        # The asking stays hidden, or extraction would obey it after all.
        retraction.hide(scope, [Passage(wish.asked_in, *place) for place in request.clauses], Mark.Kind.RETRACTED)
    wish.delete()
    # What was extracted meanwhile was read without these words.
    for conversation in touched:
        if conversation.ended_at:
            Conversation.objects.filter(pk=conversation.pk).update(generation=F("generation") + 1)
            jobs.enqueue(intake.EXTRACT, scope.elder, conversation.pk)
    refresh_live_calls(scope.elder)
    changes.note(scope.elder)


@transaction.atomic
def settle(job: Job) -> None:
    """What was made from the words goes for good. Unless they were sealed, so do the words and their sound."""
    assert job.target_id
    scope = access_elder(COMPANION, job.her_id, Purpose.EXTRACT, lock=True)
    if wish := Wish.objects.filter(elder=scope.elder, pk=job.target_id).first():
        passages = [Passage(mark.turn, mark.start, mark.end) for mark in wish.marks.select_related("turn")]
        retraction.uproot(scope.elder, passages)
        if wish.kind != Wish.Kind.SEAL:
            retraction.erase_passages(scope.elder, passages)
        wish.settled_at = clock.now()
        wish.save(update_fields=["settled_at"])
        changes.note(scope.elder)


def whole(turn: Turn) -> Passage:
    return Passage(turn, 0, len(turn.text))


def _replies(passages: list[Passage]) -> list[Passage]:
    """Whatever others said after each of her turns, until she spoke again."""
    hers = {passage.turn.pk for passage in passages if passage.turn.speaker == Speaker.ELDER}
    talks = {passage.turn.conversation_id for passage in passages if passage.turn.pk in hers}
    order = Turn.objects.filter(conversation__in=talks).order_by("conversation", "sequence")
    replies, answering = [], None
    for key, conversation, speaker in order.values_list("pk", "conversation", "speaker"):
        if speaker == Speaker.ELDER:
            answering = conversation if key in hers else None
        elif answering == conversation:
            replies.append(key)
    return [whole(turn) for turn in Turn.objects.filter(pk__in=replies)]
