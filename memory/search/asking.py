"""Turning a text into a query, and reading what it finds through the asker's own rows."""

import asyncio
import logging
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from typing import Generic, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.utils.translation import gettext as _

from core import clock
from core.access import Scope
from core.logs import describe
from core.sources import conversations
from memory.ranking.query import Query, thoughts
from memory.search import people, periods
from memory.times import Lean
from providers import registry
from providers.ports import ProviderError, Vectors

logger = logging.getLogger(__name__)
M = TypeVar("M", bound=Model)

MAX_QUERY = 4000
# A thread waits on each remote answer, so there must be one for every call. They start only when needed.
_embedding = ThreadPoolExecutor(64, "embedding")


def checked(text: str) -> str:
    if len(text := conversations.storable(text)) > MAX_QUERY:
        message = _("A search can have %(limit)d characters at most. This one has %(length)d.")
        raise ValidationError({"q": message % {"limit": MAX_QUERY, "length": len(text)}})
    return text


def query(scope: Scope, text: str, lean: Lean | None = None) -> Query:
    """All but its vectors."""
    now = clock.now()
    return Query(
        text,
        now.timestamp(),
        aliases=people.other_names(scope, text),
        periods=periods.named_in(text, scope.elder, now, lean),
        herself=scope.elder.name,
    )


class Embedding:
    """A text on its way to each embedder in use that she allows. With one late or down, the other signs decide."""

    def __init__(self, scope: Scope, text: str, stored_by: Collection[str], *, pieces: int, seconds: float) -> None:
        self._deadline, self._answers = time.monotonic() + seconds, dict[str, Future[Vectors]]()
        if stored_by and text.strip():
            for embedder in registry.local_embedder(), registry.embedder(remote_allowed=scope.remote_allowed):
                if embedder.id in stored_by and embedder.id not in self._answers:
                    self._answers[embedder.id] = _embedding.submit(
                        copy_context().run, embedder.embed, thoughts(text, pieces)
                    )

    async def settle(self) -> None:
        """After this, `vectors` does not block."""
        for answer in self._answers.values():
            with suppress(ProviderError, TimeoutError):
                if not answer.done():
                    await asyncio.wait_for(asyncio.wrap_future(answer), self._deadline - time.monotonic())

    def vectors(self) -> dict[str, Vectors]:
        vectors = {}
        for name, answer in self._answers.items():
            try:
                vectors[name] = answer.result(max(0, self._deadline - time.monotonic()))
            except (ProviderError, TimeoutError, CancelledError) as error:
                logger.warning("Went on without vectors: %s", describe(error))
        return vectors


class Rows(Generic[M]):
    """A `Reader` over the rows that one asker may have. Nothing leaves an index but through one."""

    def __init__(self, allowed: QuerySet[M], text_of: Callable[[M], str]) -> None:
        """A row whose text is empty is withheld."""
        self._allowed, self._text_of = allowed, text_of
        self._texts: dict[str, str] = {}
        self.by_id: dict[str, M] = {}

    def __call__(self, ids: Sequence[str]) -> dict[str, str]:
        if unknown := set(ids) - self._texts.keys():
            rows = {row.pk.hex: row for row in self._allowed.filter(pk__in=unknown).order_by()}
            self.by_id |= rows
            self._texts |= {key: self._text_of(rows[key]) if key in rows else "" for key in unknown}
        return {key: self._texts[key] for key in ids if self._texts[key]}
