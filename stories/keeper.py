"""The stories' part in export, erasure and retraction."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from core import conversations, overlays
from core.access import Scope
from core.models import Elder, Span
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
    """The sentences go from every revision, and a story with none left goes too."""
    doomed = StorySentence.objects.filter(elder=elder, spans__in=retracted)
    touched = list(StoryThread.objects.filter(revisions__sentences__in=doomed).distinct())
    for sentence in doomed.distinct():
        conversations.delete_notes(sentence.spans.all())
        sentence.delete()
    for model in (StoryElement, StoryQuestion):
        model.objects.filter(elder=elder, spans__in=retracted).delete()
    for thread in touched:
        first = StorySentence.objects.filter(revision_id=thread.latest_id).first()
        if first is None:
            thread.delete()
            continue
        if thread.spans.filter(pk__in=[span.pk for span in retracted]).exists():
            thread.title = first.text[:FALLBACK_TITLE_LENGTH].rstrip("，。,. ") + "…"
            thread.spans.set(first.spans.all())
        thread.version += 1
        thread.save()


def _exported(sentence: StorySentence) -> dict[str, Any]:
    sources = [asdict(source) for source in overlays.sources(sentence.spans.all())]
    return {"text": sentence.text, "written_by": sentence.written_by, "sources": sources}
