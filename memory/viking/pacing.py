"""Viking's rate limits, and the pause after it fails. They are rows, so that every process keeps to the same ones."""

import time
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import connection

from core import clock
from memory.viking.models import Pace
from providers.viking.client import Viking
from providers.viking.port import Lane, RemoteMemory
from providers.viking.settings import Store

SHARES: dict[Lane, float] = {"write": 1, "batch": 0.1, "read": 2}
"""Of `Store.rate`. By default that makes 10, 1 and 20 requests a second."""
HEADROOM = 1.05
"""Requests that leave evenly arrive unevenly."""
BURST = 10
"""Searches that may go at once, ahead of their turns."""
PAUSE = "pause"
LONGEST_PAUSE_SECONDS = 60

_TAKE = """
    INSERT INTO viking_pace AS pace (lane, free_at) VALUES (%(lane)s, clock_timestamp() + %(gap)s)
    ON CONFLICT (lane) DO UPDATE SET free_at = GREATEST(pace.free_at, clock_timestamp()) + %(gap)s
    WHERE pace.free_at <= clock_timestamp() + %(patience)s
    RETURNING EXTRACT(EPOCH FROM free_at - %(gap)s - clock_timestamp())
"""


def paced(store: Store) -> RemoteMemory:
    return Viking(store, partial(_wait, store))


def may_search(store: Store) -> bool:
    """A reply never queues: with no turn to be had, it goes on without Viking."""
    return _take(store, "read", BURST * _gap(store, "read")) is not None


def is_paused() -> bool:
    return Pace.objects.filter(lane=PAUSE, free_at__gt=clock.now()).exists()


def pause() -> None:
    """Twice as long as last time, so that an outage takes little of the worker."""
    row, _new = Pace.objects.get_or_create(lane=PAUSE, defaults={"free_at": clock.now(), "failures": 0})
    row.free_at = clock.now() + timedelta(seconds=min(2 ** min(row.failures, 10), LONGEST_PAUSE_SECONDS))
    row.failures += 1
    row.save()


def resume() -> None:
    Pace.objects.filter(lane=PAUSE, free_at__lte=clock.now()).delete()


def _wait(store: Store, lane: Lane) -> None:
    time.sleep(max(0, _take(store, lane, timedelta(days=1)) or 0))


def _gap(store: Store, lane: Lane) -> timedelta:
    return timedelta(seconds=HEADROOM / (store.rate * SHARES[lane]))


def _take(store: Store, lane: Lane, patience: timedelta) -> float | None:
    """The seconds until the turn that was taken, by the database's clock."""
    values: dict[str, Any] = {"lane": lane, "gap": _gap(store, lane), "patience": patience}
    with connection.cursor() as cursor:
        cursor.execute(_TAKE, values)
        row = cursor.fetchone()
    return float(row[0]) if row else None
