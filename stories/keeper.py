"""The stories' part in export, erasure and retraction."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any
from uuid import UUID

from core.access import Scope
from core.models import Elder, Span, Speaker
from core.sources import conversations, overlays
from memory.ranking.terms import keywords
from stories import reading
from stories.models import PolishedSentence, StoryElement, StoryQuestion, StoryRevision, StorySentence, StoryThread
from stories.portal import prose
from stories.prose import titles
from stories.prose.revisions import Cited, make_latest
from stories.threads import retelling


def export(scope: Scope) -> dict[str, Any]:
    return {"stories": [_story(scope, thread) for thread in reading.threads(scope)]}


def erase(elder: Elder) -> None:
    StoryThread.objects.filter(elder=elder).delete()


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    """The sentences go from every revision, unless she also said them another day. What is left empty goes too."""
    gone = [span.pk for span in retracted]
    citing = StorySentence.objects.filter(elder=elder, spans__in=retracted).distinct()
    touched = list(StoryThread.objects.filter(revisions__sentences__in=citing).distinct())
    removed = ""
    for sentence in citing:
        left = sentence.spans.filter(turn__speaker=Speaker.ELDER).exclude(pk__in=gone)
        quotes = [source.quote for source in overlays.sources(left.prefetch_related("turn__marks"))]
        if not (quotes and retelling.bears_out(" ".join(quotes), sentence.text)):
            removed += f" {sentence.text}"
            conversations.delete_notes(sentence.spans.all())
            sentence.delete()
    for model in (StoryElement, StoryQuestion, PolishedSentence):
        model.objects.filter(elder=elder, spans__in=retracted).delete()
    for thread in touched:
        thread.revisions.filter(sentences=None).delete()
        if latest := thread.revisions.exclude(status=StoryRevision.Status.DECLINED).order_by("number").last():
            _retitle(thread, [Cited.of(sentence) for sentence in latest.sentences.all()], removed, gone)
            make_latest(thread, latest)
        else:
            thread.delete()


def _retitle(thread: StoryThread, left: list[Cited], removed: str, gone: list[UUID]) -> None:
    """Neither a title nor a reason, whoever wrote it, may keep what only the removed sentences said."""
    text = " ".join(sentence.text for sentence in left)
    lost = keywords(removed) - keywords(text)
    rests_on_them = thread.spans.filter(pk__in=gone).exists()
    if keywords(thread.reason) & lost:
        thread.reason = ""
    is_borne_out = thread.titled_by or not rests_on_them or retelling.bears_out(text, thread.title)
    if keywords(thread.title) & lost or not is_borne_out:
        thread.title, thread.titled_by = titles.from_opening(left[0].text), ""
    thread.spans.set(span for span in titles.spans_behind(thread.title, left) if span.pk not in gone)


def _story(scope: Scope, thread: StoryThread) -> dict[str, Any]:
    """`paragraphs` and `status` are those of the wording that stands."""
    revisions = list(reading.revisions(thread))
    wordings = {revision: prose.paragraphs(reading.sentences(scope, revision.pk)) for revision in revisions}
    current = reading.current(thread, revisions)
    return {
        "id": thread.pk,
        "title": thread.title,
        "state": thread.state,
        "status": current.status,
        "paragraphs": [[_exported(sentence) for sentence in paragraph] for paragraph in wordings[current]],
        "revisions": [
            {
                "number": revision.number,
                "status": revision.status,
                "sentences": [_exported(sentence) for paragraph in paragraphs for sentence in paragraph],
            }
            for revision, paragraphs in wordings.items()
        ],
    }


def _exported(sentence: prose.Sentence) -> dict[str, Any]:
    return {"text": sentence.text, "written_by": sentence.written_by, "sources": list(map(asdict, sentence.sources))}
