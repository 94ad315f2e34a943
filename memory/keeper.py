"""Memory's part in export, erasure and retraction."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from core import conversations, overlays
from core.access import Scope
from core.models import Elder, Span, Speaker
from memory import changes
from memory.models import Memory
from memory.reading import listed

EXPORTED = ("id", "type", "category", "about", "subject", "content", "status", "said_at", "valid_until", "written_by")


def export(scope: Scope) -> dict[str, Any]:
    return {
        "memories": [
            {name: getattr(memory, name) for name in EXPORTED}
            | {"sources": [asdict(source) for source in overlays.sources(memory.spans.all())]}
            for memory in listed(scope)
        ]
    }


def erase(elder: Elder) -> None:
    Memory.objects.filter(elder=elder).delete()


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    """A fact that she also said on another day stays, in that day's words."""
    gone = {span.turn.conversation_id for span in retracted}
    for memory in Memory.objects.filter(elder=elder, spans__in=retracted).distinct():
        elsewhere = memory.spans.filter(turn__speaker=Speaker.ELDER).exclude(turn__conversation__in=gone)
        latest = elsewhere.order_by("turn__said_at").last()
        if latest is None:
            conversations.delete_notes(memory.spans.all())
            _hand_back(memory)
            memory.delete()
        elif memory.status != Memory.Status.DELETED and not memory.written_by:
            quotes = overlays.sources(elsewhere.filter(turn=latest.turn))
            memory.content = " ".join(source.quote for source in quotes)
            memory.said_at = latest.turn.said_at
            memory.save()
            changes.note(elder)


def _hand_back(memory: Memory) -> None:
    """Close the gap in its history; if it was the standing version, the one before stands again."""
    memory.refresh_from_db()
    memory.replacements.update(replaces=memory.replaces_id)
    if memory.status == Memory.Status.ACTIVE:
        replaced = Memory.objects.filter(replacements=memory, status=Memory.Status.SUPERSEDED)
        replaced.update(status=Memory.Status.ACTIVE)
