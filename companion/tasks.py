from celery import shared_task

from companion.calling import intake


@shared_task
def sweep_conversations() -> None:
    intake.sweep()
