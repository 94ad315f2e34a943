"""The worker's round: each elder who is due gets a short visit, in which she is planned, pushed or surveyed.

A session lock keeps a second worker, or a second delivery of the task, away from her meanwhile.
"""

import logging
import time
from collections.abc import Callable
from datetime import timedelta

from django.db.models import F, Min, Q, QuerySet

from core import clock
from core.logs import describe
from core.work import jobs
from memory.viking import identities, pacing, planning, pushing, states, surveying
from memory.viking.models import Identity
from providers.viking import port, settings
from providers.viking.port import RemoteMemory
from providers.viking.settings import Store

logger = logging.getLogger(__name__)

ROUND_SECONDS = 5
SHORTEST_ROUND_SECONDS = 1
"""When jobs are waiting: the embedded worker serves them too."""
PUSHES_A_VISIT = 10
VISITS_A_PASS = 50
AFTER_AN_ERROR = timedelta(minutes=1)
UNPLANNED = Q(changes__gt=F("planned"))


def run(seconds: float = ROUND_SECONDS) -> None:
    """Until nothing is due, or the time is up."""
    if not (store := settings.usable()):
        return
    began, remote = time.monotonic(), pacing.paced(store)

    def is_over() -> bool:
        return time.monotonic() - began > seconds

    identities.catch_up(store)
    while not is_over():
        visited = False
        for key in list(_due().values_list("pk", flat=True)[:VISITS_A_PASS]):
            with jobs.claim(key) as claimed:
                if claimed and (identity := _due().filter(pk=key).first()):
                    visited |= _visit(identity, store, remote, is_over)
            if is_over() or (time.monotonic() - began > SHORTEST_ROUND_SECONDS and _jobs_wait()):
                return
        if not visited:
            return


def _jobs_wait() -> bool:
    return jobs.due().exclude(kind__in=jobs.queues).exists()


def _due() -> QuerySet[Identity]:
    """While Viking is away, changes are still planned, so that the portal says what is pending."""
    due = UNPLANNED if pacing.is_paused() else UNPLANNED | Q(due_at__lte=clock.now())
    return Identity.objects.filter(due).order_by(F("due_at").asc(nulls_first=True))


def _visit(identity: Identity, store: Store, remote: RemoteMemory, is_over: Callable[[], bool]) -> bool:
    """Whether it went well. One elder's failure never holds up another's work."""
    row, not_before, error = Identity.objects.filter(pk=identity.pk), clock.now(), ""
    is_paused = pacing.is_paused()
    try:
        if identity.changes > identity.planned:
            row.update(due_at=clock.now())
            planning.plan(identity, store)
        if not is_paused:
            _work(identity, store, remote, is_over)
            pacing.resume()
    except pushing.Outdated:
        row.update(changes=F("changes") + 1)
    except port.Failure as failure:
        logger.warning("Viking sync failed for identity %s: %s", identity.pk, error := describe(failure))
        if isinstance(failure, port.Rejected):
            not_before += AFTER_AN_ERROR
        else:
            pacing.pause()
    except Exception as failure:
        logger.exception("Viking sync broke for identity %s", identity.pk)
        error, not_before = describe(failure), not_before + AFTER_AN_ERROR
    next_push = pushing.ready(identity).order_by().aggregate(at=Min("next_try_at"))["at"]
    times = [at for at in (next_push, identity.survey_at, not_before if identity.purging else None) if at]
    shown = identity.error if is_paused and not error else error[:300]
    row.update(due_at=max(min(times), not_before) if times else None, error=shown)
    return not error


def _work(identity: Identity, store: Store, remote: RemoteMemory, is_over: Callable[[], bool]) -> None:
    now = clock.now()
    records = list(pushing.ready(identity).filter(next_try_at__lte=now)[:PUSHES_A_VISIT])
    if not (records or identity.purging):
        if identity.survey_at and identity.survey_at <= now:
            surveying.step(identity, remote)
        return
    # First, so that a survey follows a crash too.
    identity.written_at, identity.survey_at = now, min(filter(None, [identity.survey_at, now + states.INDEXING]))
    identity.save(update_fields=["written_at", "survey_at"])
    if identity.purging:
        pushing.purge(identity, remote)
        return
    for record in records:
        try:
            pushing.Push(identity, record, store, remote).run()
        except port.Rejected as failure:
            logger.warning("Viking refused record %s: %s", record.pk, describe(failure))
        if is_over():
            return
