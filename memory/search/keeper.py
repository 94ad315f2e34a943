"""Search's part in erasure. Triggers empty its table; this frees what the erasing process holds."""

from collections.abc import Sequence
from typing import Any

from core.access import Scope
from core.models import Elder, Span
from core.work import jobs
from memory.search import cache, indexing, people


def export(scope: Scope) -> dict[str, Any]:
    """Terms and vectors are made again from the words."""
    return {}


def erase(elder: Elder) -> None:
    cache.drop(elder.pk)
    people.drop(elder.pk)


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    """What is left of those turns needs new vectors."""
    jobs.enqueue(indexing.JOB, elder)
