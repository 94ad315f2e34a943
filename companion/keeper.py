"""The companion's part in export, erasure and retraction."""

from collections.abc import Sequence
from typing import Any

from companion.models import ContextSnapshot, DeclinedTopic, SummarySentence
from core.access import Scope
from core.models import Elder, Span


def export(scope: Scope) -> dict[str, Any]:
    return {
        "summaries": list(scope.rows(SummarySentence).values("conversation_id", "text")),
        "declined_topics": list(scope.rows(DeclinedTopic).exclude(text="").values_list("text", flat=True)),
    }


def erase(elder: Elder) -> None:
    for model in (ContextSnapshot, DeclinedTopic, SummarySentence):
        model.objects.filter(elder=elder).delete()


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    ContextSnapshot.objects.filter(elder=elder, spans__in=retracted).update(brief={})
    SummarySentence.objects.filter(elder=elder, spans__in=retracted).delete()
    # Her refusal outlives the words: the turns that it still cites stay unmentioned.
    DeclinedTopic.objects.filter(elder=elder, spans__in=retracted).update(text="")
