from datetime import timedelta
from uuid import UUID

from celery import shared_task
from django.core.management import call_command

from core import clock
from core.custody.retention import KEEP_JOBS
from core.models import Attempt, Invitation, Job, Organisation
from core.people import accounts
from core.work import jobs

SWEEP_BATCH = 200


@shared_task
def run_job(job_id: str) -> None:
    jobs.run(UUID(job_id))


@shared_task
def sweep_jobs() -> None:
    for job_id, kind in jobs.due().values_list("pk", "kind")[:SWEEP_BATCH]:
        jobs.nudge(job_id, kind)


@shared_task
def tidy() -> None:
    yesterday = clock.now() - timedelta(days=1)
    Attempt.objects.filter(created_at__lt=yesterday).delete()
    Invitation.objects.filter(expires_at__lt=yesterday).delete()
    # Whatever killed them may have been mended since.
    jobs.retry(Job.objects.filter(created_at__gt=clock.now() - KEEP_JOBS))
    # Left by replays that were killed.
    accounts.discard_throwaways(Organisation.objects.filter(created_at__lt=yesterday))
    call_command("clearsessions")
