"""Recall for one reply: within a deadline, and of nothing that she has put out of bounds."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from channels.db import database_sync_to_async
from django.db.models import QuerySet

from companion import boundaries
from companion.brief import selector
from companion.brief.types import Brief
from companion.replies.lexicon import parse
from companion.replies.limits import Limits
from companion.replies.moment import Moment
from core.access import Scope
from memory.models import Memory
from memory.search.recall import Enquiry, Recalled

logger = logging.getLogger(__name__)
T = TypeVar("T")

# Not the call's own thread: an index that is still loading when the deadline passes must not hold up her next turn.
_reading = ThreadPoolExecutor(6, "recall")


@dataclass
class Recollection:
    scope: Scope
    library: tuple[str, ...] = ()
    """What `relevant` found in the library. It is not hers."""

    async def relevant(self, moment: Moment) -> list[Memory]:
        budgets = moment.persona.budgets
        try:
            async with asyncio.timeout(budgets.recall_deadline_ms / 1000):
                enquiry, allowed = await _read(lambda: _begin(self.scope, moment.text))
                if enquiry.is_idle:
                    return []
                await enquiry.embedding.settle()
                found = await _read(lambda: enquiry.answer(allowed, _may_raise(moment.brief), budgets.recall_items))
        except TimeoutError:
            logger.warning("A reply went on without recall, which missed its deadline")
            return []
        except Exception:
            logger.exception("A reply went on without recall, which failed")
            return []
        self.library = tuple(article.text for article, _why in found.articles)
        return [memory for memory, _why in found.memories]


def prepare(scope: Scope) -> Recollection:
    return Recollection(scope)


def rehearse(scope: Scope, text: str) -> Recalled:
    """What a call would recall for these words, less what this viewer may not see. Nothing is stored."""
    if not (text and scope.sees_words):
        return Recalled()
    enquiry, allowed = _begin(scope, text)
    return enquiry.answer(allowed, _may_raise(selector.select(scope).brief))


def _begin(scope: Scope, text: str) -> tuple[Enquiry, QuerySet[Memory]]:
    """The embedder is at work while the boundaries are read."""
    enquiry = Enquiry(scope, text)
    return enquiry, Memory.objects.none() if enquiry.is_idle else boundaries.sayable(scope)


def _may_raise(brief: Brief) -> Callable[[str, str], bool]:
    """Tiring of a subject must not cost her a warning about a medicine or an allergy."""
    limits = Limits.of(brief)
    return lambda text, category: (
        category == Memory.Category.MEDICATION
        or not limits.touches(text)
        or (bool(category) and parse(text, brief.language).has("listening.allergy"))
    )


async def _read(work: Callable[[], T]) -> T:
    result: T = await database_sync_to_async(work, thread_sensitive=False, executor=_reading)()
    return result
