"""Viking's search, as a way of finding her own memories. Its text is never spoken: a hit only points at a live row."""

import asyncio
import logging
import math
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace

from django.db.models import QuerySet

from core.access import Scope
from core.logs import describe
from core.sources import overlays
from memory.models import Memory
from memory.ranking.query import Found, Sign
from memory.ranking.terms import keywords
from memory.search.recall import Recalled
from memory.viking import pacing, sendable
from memory.viking.models import Identity, Record
from providers.viking import settings
from providers.viking.client import Viking
from providers.viking.port import Failure, Hit
from providers.viking.settings import Store

logger = logging.getLogger(__name__)

HITS = 10
LONGEST_QUERY = 600
REST_SECONDS = 30
"""After a failure, this process's replies do not wait for Viking."""
SHARE_OF_DEADLINE = 0.75
"""A search that outlasted recall would never be seen to fail, and every reply would wait for the next."""
LEAST_OVERLAP = 0.5
"""The share of a memory's keywords that a summary by Viking must have, to stand for it."""

_resting_until: dict[Store, float] = {}


@dataclass(frozen=True)
class Search:
    """Under way while the local index is read."""

    identity: Identity
    store: Store
    answer: Future[list[Hit]]

    @classmethod
    def begin(
        cls, scope: Scope, text: str, is_private: Callable[[], bool], deadline: float = math.inf
    ) -> "Search | None":
        store, query = settings.usable(), text[-LONGEST_QUERY:].replace(overlays.HIDDEN, "").strip()
        if not (store and query and sendable.is_allowed(scope)):
            return None
        if store.leaving or time.monotonic() < _resting_until.get(store, 0):
            return None
        identity = Identity.objects.filter(elder=scope.elder).first()
        if identity is None or is_private() or not pacing.may_search(store):
            return None
        seconds = min(store.recall_timeout, SHARE_OF_DEADLINE * deadline)
        answer = Viking(store).search(identity.user_id, query, limit=HITS, seconds=seconds)
        return cls(identity, store, answer)

    async def settle(self) -> None:
        """After this, `hits` does not block."""
        with suppress(Failure):
            await asyncio.wrap_future(self.answer)

    def hits(self) -> list[Hit]:
        try:
            return [hit for hit in self.answer.result() if hit.score >= self.store.least_score]
        except Failure as error:
            _resting_until[self.store] = time.monotonic() + REST_SECONDS
            logger.warning("Recall went on without Viking: %s", describe(error))
            return []

    def join(
        self, local: Recalled, allowed: QuerySet[Memory], may_raise: Callable[[str, str], bool], most: int
    ) -> Recalled:
        """Viking fills the places that her own index left, ahead of the library."""
        found = dict(local.memories)
        for memory in self._sources(self.hits(), allowed):
            if len(found) < most and memory not in found and may_raise(memory.content, memory.category):
                found[memory] = Found(memory.pk.hex, 1, {Sign.VIKING: 1})
        return replace(local, memories=tuple(found.items()), articles=local.articles[: most - len(found)])

    def _sources(self, hits: list[Hit], allowed: QuerySet[Memory]) -> list[Memory]:
        """Judged by her memories as they are now, so that it holds however far behind the sync is."""
        if not hits:
            return []
        refs = {ref for hit in hits for ref in (hit.ref, hit.session_id) if ref}
        wanted = self.identity.records.filter(provider_ref__in=refs, wanted=Record.Wanted.PRESENT)
        records = {record.provider_ref: record for record in wanted}
        mirrored = allowed.in_bulk([record.source_id for record in records.values()])
        sources: list[Memory | None] = []
        for hit in hits:
            if record := records.get(hit.ref):
                memory = mirrored.get(record.source_id)
                sources.append(memory if memory and memory.content == hit.text else None)
            elif (record := records.get(hit.session_id)) and hit.ref in (record.event_refs or ()):
                told = allowed.filter(spans__turn__conversation=record.source_id, confirmed_at=None)
                sources.append(_summarised(hit.text, told))
        return [memory for memory in sources if memory]


def _summarised(summary: str, memories: QuerySet[Memory]) -> Memory | None:
    """Viking's own extraction has passed no grounding gate."""
    said = keywords(summary)
    shares = {memory: len(own & said) / len(own) for memory in memories if (own := keywords(memory.content))}
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best and shares[best] >= LEAST_OVERLAP else None
