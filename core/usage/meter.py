"""Counts in memory, and saves from a thread of its own, so that no reply waits on bookkeeping."""

import logging
import threading
import time
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping
from enum import StrEnum

from django.db import DatabaseError, InterfaceError, connection

from core import clock
from core.logs import describe
from core.usage import saving
from core.usage.models import TOKENS
from core.work import tracing
from providers.metering import Failed, Spent

logger = logging.getLogger(__name__)

SAVE_AFTER_SECONDS: float | None = 1
"""None leaves saving to whoever calls `save`."""
RETRY_SECONDS = 10
BOUNDS = (
    *(5, 10, 25, 50, 100, 150, 200, 300, 400, 500, 650, 800, 1000, 1250, 1500, 1750, 2000, 2500, 3000, 4000, 5000),
    *(1000 * seconds for seconds in (10, 30, 60, 300, 900, 3600, 4 * 3600, 24 * 3600)),
)
"""Of durations, in milliseconds. A longer one counts as the last."""


class Metric(StrEnum):
    """Each says what its label is. A label is a key or a model's name, and two are joined by a space."""

    CONVERSATIONS = "conversations"  # kind
    CALL_ENDINGS = "call_endings"  # ending
    LATENCY = "latency"  # stage
    JOB_WAIT = "job_wait"  # queue
    JOBS = "jobs"  # kind and outcome
    PROVIDER_REQUESTS = "provider_requests"  # service
    PROVIDER_ERRORS = "provider_errors"  # service and reason
    TOKENS = "tokens"  # service
    GATE_REJECTIONS = "gate_rejections"  # item and reason


_lock, _saving, _wanted = threading.Lock(), threading.Lock(), threading.Event()
_tallies: saving.Tallies = defaultdict(Counter)
_spending: saving.Spendings = defaultdict(Counter)
_saver: threading.Thread | None = None


def count(metric: Metric, label: str, times: int = 1) -> None:
    _tally(metric, label, 0, count=times)


def observe(metric: Metric, label: str, milliseconds: float) -> None:
    took = min(max(round(milliseconds), 0), BOUNDS[-1])
    _tally(metric, label, BOUNDS[bisect_left(BOUNDS, took)], count=1, total=took)


def observe_turn(timings: Mapping[str, int]) -> None:
    for name, milliseconds in timings.items():
        if name.endswith("_ms"):
            observe(Metric.LATENCY, name.removesuffix("_ms"), milliseconds)


def hear(event: Spent | Failed) -> None:
    if isinstance(event, Failed):
        count(Metric.PROVIDER_ERRORS, f"{event.service} {event.reason}")
        return
    ids, tokens = tracing.current(), sum(event.amounts.get(unit, 0) for unit in TOKENS)
    line = (None if ids.throwaway else ids.organisation, saving.month_of(clock.now()), event.service, event.model[:200])
    with _lock:
        _spending[line].update(event.amounts, requests=1, tokens=tokens, estimated_tokens=tokens * event.estimated)
    count(Metric.PROVIDER_REQUESTS, event.service)
    count(Metric.TOKENS, event.service, tokens)
    _want_saving()


def save() -> bool:
    """What cannot be saved now is kept for the next try."""
    with _saving:
        tallies, spending = take()
        try:
            if tallies or spending:
                saving.save(tallies, spending)
        except (DatabaseError, InterfaceError) as error:
            logger.warning("Usage was not saved, and will be tried again: %s", describe(error))
            with _lock:
                for key, amounts in tallies.items():
                    _tallies[key].update(amounts)
                for line, amounts in spending.items():
                    _spending[line].update(amounts)
            return False
        return True


def settle() -> None:
    """Where waiting costs nothing and the process may be about to end."""
    if _spending and SAVE_AFTER_SECONDS is not None and not connection.in_atomic_block:
        save()


def take() -> tuple[saving.Tallies, saving.Spendings]:
    with _lock:
        taken = dict(_tallies), dict(_spending)
        _tallies.clear()
        _spending.clear()
    return taken


def _tally(metric: Metric, label: str, bound: int, **amounts: int) -> None:
    """Replays and evaluations are not the service's health."""
    if amounts["count"] and not tracing.current().throwaway:
        hour = clock.now().replace(minute=0, second=0, microsecond=0)
        with _lock:
            _tallies[hour, metric.value, label[:120], bound].update(amounts)
        _want_saving()


def _want_saving() -> None:
    global _saver
    if SAVE_AFTER_SECONDS is not None:
        with _lock:
            # A forked worker inherits the thread's object, dead.
            if not (_saver and _saver.is_alive()):
                _saver = threading.Thread(target=_keep_saving, args=[SAVE_AFTER_SECONDS], name="usage", daemon=True)
                _saver.start()
        _wanted.set()


def _keep_saving(pause: float) -> None:
    while _wanted.wait():
        time.sleep(pause)
        _wanted.clear()
        saved = save()
        connection.close()
        if not saved:
            time.sleep(RETRY_SECONDS)
            _wanted.set()
