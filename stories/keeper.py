"""The stories' part in export, erasure and retraction."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from core import conversations, overlays
from core.access import Scope
from core.models import Elder, Span, Speaker
from stories import reading
from stories.models import StoryElement, StoryQuestion, StorySentence, StoryThread

FALLBACK_TITLE_LENGTH = 16


def export(scope: Scope) -> dict[str, Any]:
    return {
        "stories": [
            {
                "id": thread.pk,
                "title": thread.title,
                "state": thread.state,
                "revisions": [
                    {
                        "number": revision.number,
                        "status": revision.status,
                        "sentences": [_exported(sentence) for sentence in reading.sentences(scope, revision.pk)],
                    }
                    for revision in reading.revisions(thread)
                ],
            }
            for thread in reading.threads(scope)
        ]
    }


def erase(elder: Elder) -> None:
    StoryThread.objects.filter(elder=elder).delete()


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    """The sentences go from every revision, unless she also said them another day. What is left empty goes too."""
    gone = {span.turn.conversation_id for span in retracted}
    citing = StorySentence.objects.filter(elder=elder, spans__in=retracted).distinct()
    touched = list(StoryThread.objects.filter(revisions__sentences__in=citing).distinct())
    for sentence in citing:
        if not sentence.spans.filter(turn__speaker=Speaker.ELDER).exclude(turn__conversation__in=gone).exists():
            conversations.delete_notes(sentence.spans.all())
            sentence.delete()
    for model in (StoryElement, StoryQuestion):
        model.objects.filter(elder=elder, spans__in=retracted).delete()
    for thread in touched:
        thread.revisions.filter(sentences=None).delete()
        thread.latest = thread.revisions.order_by("number").last()
        if thread.latest is None:
            thread.delete()
            continue
        if thread.spans.filter(pk__in=[span.pk for span in retracted]).exists():
            first = thread.latest.sentences.all()[0]
            thread.spans.set(first.spans.all())
            if not thread.titled_by:
                thread.title = first.text[:FALLBACK_TITLE_LENGTH].rstrip("，。,. ") + "…"
        thread.version += 1
        thread.save()


def _exported(sentence: StorySentence) -> dict[str, Any]:
    sources = [asdict(source) for source in overlays.sources(sentence.spans.all())]
    return {"text": sentence.text, "written_by": sentence.written_by, "sources": sources}
