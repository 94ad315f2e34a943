"""Periodic work. When each piece last ran is in PostgreSQL, so a restart neither repeats it nor puts it off."""

from collections.abc import Callable
from datetime import timedelta

from celery import shared_task

from core import clock
from core.models import Chore

_chores: dict[str, tuple[timedelta, Callable[[], object]]] = {}


def every(seconds: int, work: Callable[[], object]) -> None:
    """Call it in an app's `ready`. The schedule is looked at once a minute."""
    _chores[f"{work.__module__}.{work.__name__}"] = (timedelta(seconds=seconds), work)


@shared_task
def run_due() -> None:
    began = dict(Chore.objects.values_list("name", "began_at"))
    for name, (period, _work) in _chores.items():
        if name not in began or began[name] <= clock.now() - period:
            run_one.delay(name)


@shared_task
def run_one(name: str) -> None:
    period, work = _chores[name]
    now = clock.now()
    _chore, first = Chore.objects.get_or_create(name=name, defaults={"began_at": now})
    if first or Chore.objects.filter(name=name, began_at__lte=now - period).update(began_at=now):
        work()
