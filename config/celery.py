"""The worker's entry point, and everything that happens on a schedule."""

import os

from celery import Celery

from providers.viking import settings as viking

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

app = Celery("weilu")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
app.autodiscover_tasks()
app.autodiscover_tasks(["core"], related_name="schedule")
# A worker that is given no --queues serves them all.
app.conf.task_queues = {name: {"routing_key": name} for name in ("celery", "sync", "media")}

SECONDS_BETWEEN_RUNS = {
    "core.tasks.sweep_jobs": 10,
    "companion.tasks.sweep_conversations": 60,
    "core.work.schedule.run_due": 60,
    "core.tasks.tidy": 24 * 3600,
}
# Runs that waited past the next one are dropped, so that a worker never returns to a heap of sweeps.
app.conf.beat_schedule = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for task, seconds in SECONDS_BETWEEN_RUNS.items()
}
if viking.usable():
    sync = "memory.viking.tasks.sync"
    app.conf.beat_schedule[sync] = {"task": sync, "schedule": 5, "options": {"expires": 5, "queue": "sync"}}
