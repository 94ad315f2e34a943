"""The companion's part in export, erasure and retraction."""

from collections.abc import Sequence
from typing import Any

from companion import summaries
from companion.models import ContextSnapshot, DeclinedTopic, SummarySentence
from core.access import Scope
from core.models import Elder, Job, Span


def export(scope: Scope) -> dict[str, Any]:
    return {
        "summaries": list(summaries.readable(scope).values("conversation_id", "text")),
        "declined_topics": [topic.text for topic in scope.rows(DeclinedTopic) if topic.text],
    }


def erase(elder: Elder) -> None:
    for model in (ContextSnapshot, DeclinedTopic, SummarySentence):
        model.objects.filter(elder=elder).delete()


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    ContextSnapshot.objects.filter(elder=elder, spans__in=retracted).update(brief={})
    SummarySentence.objects.filter(elder=elder, spans__in=retracted).delete()
    # Her refusal outlives the words: the turns that it still cites stay unmentioned.
    DeclinedTopic.objects.filter(elder=elder, spans__in=retracted).update(about="")
    DeclinedTopic.objects.filter(said_in__spans__in=retracted).update(subject="")


def forget_memory(job: Job) -> None:
    """Frozen briefs hold copies of a memory's wording."""
    ContextSnapshot.objects.filter(elder=job.elder_id, reasons__has_key=str(job.target_id)).update(brief={})
