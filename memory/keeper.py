"""Memory's part in export, erasure and retraction."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from core.access import Scope
from core.models import Elder, Span, Speaker
from core.sources import conversations, overlays
from memory import changes, history, keys
from memory.models import Deletion, Memory
from memory.reading import listed

EXPORTED = (
    "id",
    "type",
    "category",
    "about",
    "subject",
    "content",
    "status",
    "said_at",
    "time_phrase",
    "valid_until",
    "written_by",
)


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
    Deletion.objects.filter(elder=elder).delete()


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    """A fact that she also said on another day stays, in that day's words."""
    gone = {span.turn.conversation_id for span in retracted}
    citing = Memory.objects.filter(elder=elder, spans__in=retracted).distinct()
    for memory_id in list(citing.order_by("-version").values_list("pk", flat=True)):
        if not (memory := Memory.objects.filter(pk=memory_id).first()):
            continue
        elsewhere = memory.spans.filter(turn__speaker=Speaker.ELDER).exclude(turn__conversation__in=gone)
        latest = elsewhere.order_by("turn__said_at").last()
        # A correction that borrowed the earlier sentence is nothing without the words that corrected it.
        borrowed = latest and memory.change and memory.replaces and latest in memory.replaces.spans.all()
        if latest is None or borrowed:
            conversations.delete_notes(
                memory.spans.filter(turn__text=memory.content).exclude(turn__conversation__in=gone)
            )
            history.withdraw(memory)
        elif memory.status != Memory.Status.DELETED and not memory.written_by:
            quotes = overlays.sources(elsewhere.filter(turn=latest.turn))
            memory.content = " ".join(source.quote for source in quotes)
            memory.said_at, memory.withdrawn = latest.turn.said_at, ""
            memory.time_phrase = memory.time_phrase if memory.time_phrase in memory.content else ""
            memory.save()
            keys.index([memory])
    changes.note(elder)
