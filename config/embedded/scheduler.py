"""Celery's scheduler, with no file to be corrupted by a crash, and with a heartbeat for `weilu doctor`."""

import os
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

import redis
from celery.beat import Scheduler

HEARTBEAT_KEY = "weilu:scheduler"
BEAT_SECONDS = 5
LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


class BeatingScheduler(Scheduler):
    max_interval = BEAT_SECONDS

    @cached_property
    def broker(self) -> redis.Redis:
        return redis.Redis.from_url(os.environ["REDIS_URL"], socket_timeout=BEAT_SECONDS)

    def setup_schedule(self) -> None:
        """Everything is due at the start, or a daily task would never run on a machine that is off each night."""
        super().setup_schedule()
        for entry in self.schedule.values():
            entry.last_run_at = LONG_AGO

    def close(self) -> None:
        with suppress(redis.RedisError):
            self.broker.delete(HEARTBEAT_KEY)
        super().close()

    def tick(self, *args: Any, **kwargs: Any) -> float:
        with suppress(redis.RedisError):
            self.broker.set(HEARTBEAT_KEY, "alive", ex=3 * BEAT_SECONDS)
        return super().tick(*args, **kwargs)
