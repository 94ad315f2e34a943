"""The book's part in export, erasure and retraction."""

from collections.abc import Sequence
from typing import Any

from core.access import Scope
from core.models import Elder, Span
from stories.books import editions
from stories.books.models import Book, Chapter, Edition
from stories.books.plan import plan


def export(scope: Scope) -> dict[str, Any]:
    found = plan(scope)
    chapters = [
        {
            "title": part.title,
            "stories": [{"id": one.thread.pk, "revision": one.revision.number} for one in part.stories],
        }
        for part in found.chapters
    ]
    details = {"title": found.title, "subtitle": found.book.subtitle, "dedication": found.book.dedication}
    return {"book": {**details, "chapters": chapters}}


def erase(elder: Elder) -> None:
    editions.discard(Edition.objects.filter(elder=elder))
    for model in (Book, Chapter):
        model.objects.filter(elder=elder).delete()


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    editions.review_soon(elder)
