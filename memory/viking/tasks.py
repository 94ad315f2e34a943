from celery import shared_task

from memory.viking import syncing


@shared_task
def sync() -> None:
    syncing.run()
