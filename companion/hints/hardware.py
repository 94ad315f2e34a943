"""Hints for hardware that talks straight to a vendor. Call these under her lock."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from companion.hints import ledger
from companion.hints.cues import REACH, Cue, notice
from companion.hints.models import Fate, GuidedConversation, Hint
from core import clock
from core.access import Scope
from core.errors import NotFound
from core.models import Conversation, Speaker, Turn
from core.sources import overlays
from providers.ports import Message

HARDWARE = "hardware"


@dataclass(frozen=True)
class Offer:
    hint: Hint
    text: str

    @property
    def expires_in_ms(self) -> int:
        return max(0, int(1000 * (self.hint.expires_at - clock.now()).total_seconds()))


def switch_on(conversation_id: UUID) -> None:
    GuidedConversation.objects.create(conversation_id=conversation_id)


def offer(scope: Scope, conversation_id: UUID) -> Offer | None:
    """The hint on her latest turn, each time that it is asked for, until it is acknowledged or stale."""
    conversation = scope.conversations().filter(pk=conversation_id, guided__isnull=False, ended_at=None).first()
    if conversation is None or not scope.remote_allowed:
        return None
    turns = scope.turns().filter(conversation=conversation).order_by("-sequence")
    if (hers := turns.filter(speaker=Speaker.ELDER).first()) is None:
        return None
    hint = conversation.hints.order_by("-revision").first()
    earlier = [_message(turn) for turn in turns.filter(sequence__lt=hers.sequence)[:REACH]][::-1]
    cue = notice(overlays.blanked(hers), earlier, scope.elder.language, doubtful=hers.doubtful)
    if hint and hint.based_on_turn != hers.sequence:
        ledger.settle(hint.pk, Fate.OVERTAKEN if hint.expires_at > clock.now() else Fate.EXPIRED)
        hint = None
    if cue is None:
        return None
    hint = hint or ledger.issue(hers, cue.trigger, _said_at(conversation, hers) + ledger.LIFE, HARDWARE)
    return _if_wanted(scope, conversation, hint, cue)


def acknowledge(scope: Scope, device_id: UUID, conversation_id: UUID, revision: int, fate: Fate) -> None:
    ours = Hint.objects.filter(conversation__elder=scope.elder, conversation__device_id=device_id, taker=HARDWARE)
    if (hint := ours.filter(conversation_id=conversation_id, revision=revision).first()) is None:
        raise NotFound
    ledger.settle(hint.pk, fate)


def _if_wanted(scope: Scope, conversation: Conversation, hint: Hint, cue: Cue) -> Offer | None:
    if hint.expires_at <= clock.now():
        ledger.settle(hint.pk, Fate.EXPIRED)
    elif conversation.hints.filter(fate=Fate.UNSUPPORTED).exists():
        ledger.settle(hint.pk, Fate.UNSUPPORTED)
    elif hint.fate == Fate.WAITING and hint.trigger == cue.trigger:
        return Offer(hint, cue.text(scope.elder.language))
    return None


def _said_at(conversation: Conversation, turn: Turn) -> datetime:
    """A device that sends no offsets is taken to upload at once."""
    return turn.said_at if turn.said_at > conversation.created_at else turn.created_at


def _message(turn: Turn) -> Message:
    return Message("user" if turn.speaker == Speaker.ELDER else "assistant", overlays.blanked(turn))
