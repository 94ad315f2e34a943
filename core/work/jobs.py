"""Durable background work. The row is the truth; the Celery message only says "look now"."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from functools import partial
from uuid import UUID

from celery import current_app
from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction
from django.db.models import F, Q, QuerySet

from core import clock
from core.logs import describe
from core.models import Elder, Job
from core.usage import meter
from core.work import tracing
from providers.ports import Unavailable

logger = logging.getLogger(__name__)

RETRY_DELAYS = tuple(timedelta(seconds=seconds) for seconds in (5, 20, 60, 300, 1800, 7200))
MAX_ATTEMPTS = len(RETRY_DELAYS) + 1

handlers: dict[str, Callable[[Job], None]] = {}
"""By kind. A handler may run twice for one job, and runs outside any transaction."""

MAIN_QUEUE, MEDIA_QUEUE, SYNC_QUEUE = QUEUES = ("celery", "media", "sync")
queues: dict[str, str] = {}
"""By kind. Work that takes minutes or waits on an outside store names another queue, so that extraction never waits."""

TRANSIENT = (Unavailable, OperationalError, InterfaceError, ConnectionError, TimeoutError)


def queue_of(kind: str) -> str:
    return queues.get(kind, MAIN_QUEUE)


def enqueue(kind: str, elder: Elder | None, target_id: UUID | None = None, *, run_after: datetime | None = None) -> Job:
    """Call it in the transaction that makes the work necessary. A job for later is found by the sweep."""
    job = Job.objects.create(kind=kind, elder=elder, target_id=target_id, run_after=run_after or clock.now())
    if not (run_after or (elder and elder.organisation.throwaway)):
        transaction.on_commit(partial(nudge, job.pk, kind))
    return job


def nudge(job_id: UUID, kind: str = "") -> None:
    try:
        current_app.send_task("core.tasks.run_job", [str(job_id)], ignore_result=True, queue=queue_of(kind))
    except Exception as error:
        logger.warning("No nudge for job %s, so the sweep will find it: %s", job_id, describe(error))


def waiting() -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.WAITING).order_by("created_at")


def due() -> QuerySet[Job]:
    return waiting().filter(run_after__lte=clock.now()).exclude(elder__organisation__throwaway=True)


def run(job_id: UUID) -> None:
    with claim(job_id) as claimed:
        ready = waiting().filter(pk=job_id, run_after__lte=clock.now())
        if claimed and (job := ready.annotate(throwaway=F("elder__organisation__throwaway")).first()):
            with tracing.afresh(tracing.Ids(job=job.pk, elder=job.elder_id, throwaway=bool(job.throwaway))):
                _attempt(job)
    meter.settle()


def drain(elder: Elder) -> None:
    """Run her jobs here and now, retries included, until none waits but those meant for later."""
    while job := waiting().filter(Q(attempts__gt=0) | Q(run_after__lte=clock.now()), elder=elder).first():
        Job.objects.filter(pk=job.pk).update(run_after=clock.now())
        run(job.pk)


@transaction.atomic
def retry(dead: QuerySet[Job]) -> int:
    return dead.filter(state=Job.State.DEAD).update(state=Job.State.WAITING, attempts=0, run_after=clock.now())


@contextmanager
def claim(row_id: UUID) -> Iterator[bool]:
    """A session's lock dies with its process, so a killed worker's job is free at once and a slow one's never is."""
    key = row_id.int >> 65
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s)", [key])
        claimed = cursor.fetchone()[0]
    try:
        yield claimed
    finally:
        if claimed:
            with suppress(DatabaseError), connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [key])


def _attempt(job: Job) -> None:
    row = Job.objects.filter(pk=job.pk)
    if job.attempts >= MAX_ATTEMPTS:
        row.update(state=Job.State.DEAD, error="The worker died on the last attempt", transient=False)
        return
    meter.observe(meter.Metric.JOB_WAIT, queue_of(job.kind), (clock.now() - job.run_after).total_seconds() * 1000)
    # Counted first, so that a job which kills its worker also backs off and ends.
    delay = RETRY_DELAYS[min(job.attempts, len(RETRY_DELAYS) - 1)]
    row.update(attempts=F("attempts") + 1, run_after=clock.now() + delay)
    job.attempts += 1
    try:
        handlers[job.kind](job)
    except Exception as error:
        logger.exception("Job %s (%s) failed on attempt %d", job.pk, job.kind, job.attempts)
        state = Job.State.DEAD if job.attempts >= MAX_ATTEMPTS else Job.State.WAITING
        transient = isinstance(error, TRANSIENT)
        row.update(state=state, error=describe(error)[:300], transient=transient, run_after=clock.now() + delay)
        meter.count(meter.Metric.JOBS, f"{job.kind} failed")
    else:
        row.update(state=Job.State.DONE, error="")
        meter.count(meter.Metric.JOBS, f"{job.kind} done")
        logger.info("Job %s (%s) is done", job.pk, job.kind)
