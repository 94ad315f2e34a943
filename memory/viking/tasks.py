from celery import shared_task

from core import jobs
from memory.viking import syncing


@shared_task(queue=jobs.SYNC_QUEUE)
def sync() -> None:
    syncing.run()
