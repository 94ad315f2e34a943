"""The graph's and the profile's part in export, erasure and retraction."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.utils import timezone

from core.access import Scope
from core.models import Elder, Mark, Span
from core.sources import overlays
from memory import changes
from memory.graph import linking, mending, reading, renaming
from memory.graph.models import Alias, ConversationRead, Entity, Evidence, Mend, ProfileSentence, Progress, Snapshot
from memory.graph.profile import reading as profile
from memory.models import Memory


def export(scope: Scope) -> dict[str, Any]:
    return {
        "graph": [
            {"theme": node.theme, "name": node.name, "aliases": node.aliases, "mentions": node.mentions}
            for node in reading.nodes(scope)
        ],
        "profile": [
            {"section": row.section, "text": row.text, "sources": list(map(asdict, overlays.sources(row.spans.all())))}
            for row in profile.sentences(scope)
        ],
        "mended_names": list(renaming.mends(scope).values("wrong", "right", "written_by")),
    }


def erase(elder: Elder) -> None:
    for model in (ProfileSentence, Snapshot, Entity, Mend, ConversationRead, Progress):
        model._default_manager.filter(elder=elder).delete()


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    # A memory that shares these words and outlives them is read again.
    sharing = Memory.objects.filter(elder=elder, spans__in=retracted).exclude(status=Memory.Status.DELETED)
    sharing.update(updated_at=timezone.now())
    for model in (ProfileSentence, Evidence, Alias):
        model._default_manager.filter(elder=elder, spans__in=retracted).delete()
    Alias.objects.filter(elder=elder, memory__status=Memory.Status.DELETED).delete()
    linking.prune(elder)
    taken_back = Mark.objects.filter(turn__conversation__elder=elder, kind=Mark.Kind.RETRACTED)
    turns = set(taken_back.values_list("turn", flat=True))
    for mend in mending.standing(elder):
        # A mend holds a name, so it goes with the last turn that had it.
        if (heard_in := set(mending.marks_of(mend).values_list("turn", flat=True))) and heard_in <= turns:
            mend.delete()
    Progress.objects.filter(elder=elder).update(profile_digest="")
    changes.note(elder)
