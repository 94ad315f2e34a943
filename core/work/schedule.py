"""Periodic work. How far each piece has come is in PostgreSQL, so a restart neither repeats it nor puts it off."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from celery import shared_task
from django.db.models import QuerySet

from core import clock
from core.models import Chore
from core.work import jobs

logger = logging.getLogger(__name__)

STALLED_AFTER = timedelta(minutes=2)

Rows = Callable[[], QuerySet[Any]]
BatchWork = Callable[[list[Any]], object]


@dataclass(frozen=True)
class Round:
    """Work that grows with the number of elders, done a batch of rows at a time.

    Each batch goes to the back of the queue, behind the jobs that the last one made. So a call that has just ended
    waits for one batch, and never for the whole round. A batch may run twice.
    """

    rows: Rows
    size: int
    work: BatchWork

    def __call__(self) -> None:
        """All of it, here and now."""
        reached = self.step("")
        while reached:
            reached = self.step(reached)

    def step(self, after: str) -> str:
        """Returns the key to go on from, or nothing at the end."""
        rows = self.rows().filter(pk__gt=after) if after else self.rows()
        keys = list(rows.order_by("pk").values_list("pk", flat=True)[: self.size])
        # One bad row must not cost the others their turn.
        if keys and not _tried(partial(self.work, keys), _name(self)) and len(keys) > 1:
            for key in keys:
                _tried(partial(self.work, [key]), _name(self))
        return str(keys[-1]) if len(keys) == self.size else ""


def in_batches(rows: Rows, size: int) -> Callable[[BatchWork], Round]:
    """The function gets the primary keys of a batch. Choose a size that takes a second or two, with any jobs made."""
    return partial(Round, rows, size)


chores: dict[str, tuple[timedelta, Callable[[], object]]] = {}


def every(seconds: int, work: Callable[[], object]) -> None:
    """Call it in an app's `ready`. The schedule is looked at once a minute."""
    chores[_name(work)] = (timedelta(seconds=seconds), work)


@shared_task
def run_due() -> None:
    known = Chore.objects.in_bulk()
    for name in chores:
        chore = known.get(name)
        if chore is None or _is_due(chore):
            run_one.delay(name)
        elif chore.touched_at and chore.touched_at <= clock.now() - STALLED_AFTER:
            run_one.delay(name, chore.reached)


@shared_task
def run_one(name: str, after: str = "") -> None:
    """A message that is repeated, or overtaken, does nothing."""
    if name not in chores:
        return
    with jobs.claim(uuid5(NAMESPACE_OID, name)) as claimed:
        reached = _advance(name, after) if claimed else ""
    if reached:
        run_one.delay(name, reached)


def _advance(name: str, after: str) -> str:
    now, (_period, work) = clock.now(), chores[name]
    chore = Chore.objects.get_or_create(name=name, defaults={"began_at": now, "touched_at": now})[0]
    if chore.reached != after or not (chore.touched_at or _is_due(chore)):
        return ""
    if chore.touched_at is None:
        chore.began_at = now
    chore.touched_at = now
    chore.save()
    if isinstance(work, Round):
        chore.reached = work.step(after)
    else:
        _tried(work, name)
    chore.touched_at = clock.now() if chore.reached else None
    chore.save()
    return chore.reached


def _is_due(chore: Chore) -> bool:
    return chore.touched_at is None and chore.began_at <= clock.now() - chores[chore.name][0]


def _tried(work: Callable[[], object], name: str) -> bool:
    try:
        work()
    except Exception:
        logger.exception("Periodic work failed: %s", name)
        return False
    return True


def _name(work: Callable[[], object]) -> str:
    function = work.work if isinstance(work, Round) else work
    return f"{function.__module__}.{function.__name__}"
