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
from companion.grounding.secrets import find_secrets
from companion.privacy import hearing
from companion.replies.lexicon import parse
from companion.replies.limits import Limits
from companion.replies.moment import Moment
from core.access import COMPANION, Purpose, Scope, access_elder
from memory import reading
from memory.models import Memory
from memory.search.recall import MOST_ITEMS, Enquiry, Recalled
from memory.viking.recall import Search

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
        """What her own index found is kept, whatever becomes of Viking's search."""
        found, budgets, may_raise = Recalled(), moment.persona.budgets, _may_raise(moment.brief)
        most, deadline = budgets.recall_items, budgets.recall_deadline_ms / 1000
        try:
            async with asyncio.timeout(deadline):
                remote, (enquiry, allowed) = await _read(
                    lambda: (_ask_viking(self.scope, moment.text, deadline), _begin(self.scope, moment.text))
                )
                if not enquiry.is_idle:
                    await enquiry.embedding.settle()
                    found = await _read(lambda: enquiry.answer(allowed, may_raise, most))
                if remote and len(found.memories) < most:
                    await remote.settle()
                    found = await _read(lambda: remote.join(found, _sayable_now(self.scope), may_raise, most))
        except TimeoutError:
            logger.warning("A reply went on without recall, which missed its deadline")
        except Exception:
            logger.exception("A reply went on without recall, which failed")
        self.library = tuple(article.text for article, _why in found.articles)
        return [memory for memory, _why in found.memories]


def prepare(scope: Scope) -> Recollection:
    return Recollection(scope)


def rehearse(scope: Scope, text: str) -> Recalled:
    """What a call would recall for these words, less what this viewer may not see. Nothing is stored."""
    if not (text and scope.sees_words):
        return Recalled()
    # A caregiver's line is not checked against her seals: the difference would give them away.
    remote = Search.begin(scope, text, lambda: bool(find_secrets(text)))
    enquiry, allowed = _begin(scope, text)
    may_raise = _may_raise(selector.select(scope).brief)
    found = enquiry.answer(allowed, may_raise)
    return remote.join(found, _sayable_now(scope), may_raise, MOST_ITEMS) if remote else found


def _ask_viking(scope: Scope, text: str, deadline: float) -> Search | None:
    return Search.begin(scope, text, lambda: hearing.may_hide(scope, text), deadline)


def _sayable_now(scope: Scope) -> QuerySet[Memory]:
    """Something may have been taken back while Viking was answering."""
    still = reading.current(access_elder(COMPANION, scope.elder.pk, Purpose.EXTRACT))
    return boundaries.sayable(scope).filter(pk__in=still)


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
