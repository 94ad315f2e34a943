"""What code does within a turn, whichever engine replies, and with every provider down."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from uuid import UUID

from companion.brief.types import Brief
from core.access import Scope
from core.models import Turn
from providers.ports import Language, Message


@dataclass(frozen=True)
class Said:
    """A turn of hers that has ended."""

    scope: Scope
    text: str
    """Secrets are blanked."""
    turn: Turn | None
    """None when she has not agreed to keeping conversations."""
    earlier: Sequence[Message] = ()
    doubtful: bool = False
    device_id: UUID | None = None
    answerable: bool = True
    """False for a subtitle from hardware that talks to a vendor, where nothing of ours is spoken."""
    subtitle: int | None = None
    """Its sequence number, if it is one."""


@dataclass(frozen=True)
class Outcome:
    """Something was done, so the brief is selected again and any reply prepared ahead is thrown away."""

    reply: str = ""
    """Said in place of the usual reply. Of several acts' replies, only the first is."""
    alerts: tuple[str, ...] = ()


class Act:
    """Each call makes its own. All but `concerns` may use the database."""

    rank = 0
    """Lower goes first."""

    def concerns(self, text: str, language: Language) -> bool:
        """Whether a speech-to-speech vendor must leave these words to us. It changes nothing."""
        return False

    def hear(self, said: Said) -> Outcome | None:
        """Runs under her lock, in the transaction that saves the turn."""
        return None

    def aside(self, scope: Scope, brief: Brief, text: str, earlier: Sequence[Message]) -> str:
        """Sentences to add after an ordinary reply. It changes nothing, since the draft may be thrown away."""
        return ""

    def played(self, scope: Scope, text: str, turn: Turn | None) -> None:
        """The part of a reply that reached her. Runs under her lock."""


registered: list[Callable[[], Act]] = []


def begin() -> list[Act]:
    return sorted((make() for make in registered), key=lambda act: act.rank)


def hear(acts: Sequence[Act], said: Said) -> Outcome | None:
    outcomes = [outcome for act in acts if (outcome := act.hear(said))]
    if not outcomes:
        return None
    reply = next((outcome.reply for outcome in outcomes if outcome.reply), "")
    return Outcome(reply, tuple(kind for outcome in outcomes for kind in outcome.alerts))
