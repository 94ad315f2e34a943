"""The guide's part in export, erasure and retraction."""

from collections.abc import Sequence
from typing import Any

from companion.guide import family, listed
from companion.guide.models import AskedQuestion, FamilyQuestion
from core.access import Scope
from core.models import Elder, Span


def export(scope: Scope) -> dict[str, Any]:
    return {
        "boundaries": list(listed.boundaries(scope).values("kind", "text")),
        "family_questions": [
            {
                "asker": each.question.asker,
                "text": each.question.text,
                "state": each.state.value,
                "answer": [line.text for line in each.answer],
            }
            for each in family.progress(scope, list(family.questions(scope)))
        ],
    }


def erase(elder: Elder) -> None:
    """Her caregivers' list stays: the companion goes on talking with her, and must go on keeping to it."""
    AskedQuestion.objects.filter(elder=elder).delete()
    family.discard(FamilyQuestion.objects.filter(elder=elder))


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    AskedQuestion.objects.filter(elder=elder, spans__in=retracted).delete()
