"""The graph's and the profile's part in export, erasure and retraction."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from core import overlays
from core.access import Scope
from core.models import Elder, Span
from memory import changes
from memory.graph import linking, mending, reading, renaming
from memory.graph.models import Alias, ConversationRead, Entity, Evidence, Mend, ProfileSentence, Progress, Snapshot
from memory.graph.profile import reading as profile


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
    for model in (ProfileSentence, Evidence, Alias):
        model._default_manager.filter(elder=elder, spans__in=retracted).delete()
    linking.prune(elder)
    turns = {span.turn_id for span in retracted}
    for mend in mending.standing(elder):
        # A mend holds a name, so it goes with the last turn that had it.
        if (heard_in := set(mending.marks_of(mend).values_list("turn", flat=True))) and heard_in <= turns:
            mend.delete()
    Progress.objects.filter(elder=elder).update(profile_digest="")
    changes.note(elder)
