"""Recall for one reply: within a deadline, and of nothing that she has put out of bounds."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeVar

from channels.db import database_sync_to_async

from companion import boundaries
from companion.brief import selector
from companion.brief.types import Brief
from companion.replies.moment import Moment
from core.access import Scope
from memory.models import Memory
from memory.search.recall import Enquiry, Recalled

logger = logging.getLogger(__name__)
T = TypeVar("T")

DEADLINE_SECONDS = 2.0
# Not the call's own thread: an index that is still loading when the deadline passes must not hold up her next turn.
_reading = ThreadPoolExecutor(6, "recall")
_waiting = ThreadPoolExecutor(64, "recall-wait")


@dataclass
class Recollection:
    scope: Scope
    found: Recalled = field(default_factory=Recalled)

    async def relevant(self, moment: Moment) -> list[Memory]:
        try:
            async with asyncio.timeout(DEADLINE_SECONDS):
                enquiry = await _read(lambda: Enquiry.begin(self.scope, moment.text))
                if not enquiry.is_idle:
                    embedded = await asyncio.wrap_future(_waiting.submit(enquiry.embedded))
                    self.found = await _read(lambda: _answer(embedded, moment.brief))
        except TimeoutError:
            logger.warning("A reply went on without recall, which missed its deadline")
        return [memory for memory, _why in self.found.memories]


def prepare(scope: Scope) -> Recollection:
    return Recollection(scope)


def rehearse(scope: Scope, text: str) -> Recalled:
    """What a call would recall for these words, less what this viewer may not see. Nothing is stored."""
    if not (text and scope.sees_words):
        return Recalled()
    return _answer(Enquiry.begin(scope, text).embedded(), selector.select(scope).brief)


def _answer(enquiry: Enquiry, brief: Brief) -> Recalled:
    return enquiry.answer(boundaries.sayable(enquiry.scope), lambda text, category: True)


async def _read(work: Callable[[], T]) -> T:
    result: T = await database_sync_to_async(work, thread_sensitive=False, executor=_reading)()
    return result
