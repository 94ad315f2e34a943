"""The worker that sends notices, and does nothing else. It needs PostgreSQL alone: no broker and no scheduler."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from uuid import UUID

import psycopg
from django.db import Error, connection

from core.notifications import deliveries, notices

logger = logging.getLogger(__name__)

SENDERS = 16
KEPT_FOR_NEW_ALERTS = 6
"""Retries and ordinary news never take these, so receivers that hang cannot hold up a new emergency."""
POLL_SECONDS = 0.5
APPLICATION = "weilu courier"


class Courier:
    """Any number may run at once."""

    def __init__(self) -> None:
        self.stopping = threading.Event()
        self._under_way: set[UUID] = set()

    def run(self) -> None:
        with ThreadPoolExecutor(SENDERS, "courier") as senders:
            while not self.stopping.is_set():
                try:
                    self._listen(senders)
                except (Error, psycopg.Error):
                    logger.exception("The courier lost the database")
                    self.stopping.wait(1)
                finally:
                    connection.close()

    def _listen(self, senders: ThreadPoolExecutor) -> None:
        parameters: dict[str, Any] = connection.get_connection_params() | {"application_name": APPLICATION}
        with psycopg.connect(**parameters, autocommit=True) as listener:
            listener.execute(f"LISTEN {notices.WAKE_UP}")
            while not self.stopping.is_set():
                self._dispatch(senders)
                for _notification in listener.notifies(timeout=POLL_SECONDS, stop_after=1):
                    pass

    def _dispatch(self, senders: ThreadPoolExecutor) -> None:
        waiting = deliveries.due().exclude(pk__in=self._under_way.copy())
        for delivery_id, is_urgent, attempts in waiting.values_list("pk", "notice__urgent", "attempts")[:SENDERS]:
            if len(self._under_way) < SENDERS - (0 if is_urgent and not attempts else KEPT_FOR_NEW_ALERTS):
                self._under_way.add(delivery_id)
                senders.submit(self._send, delivery_id)

    def _send(self, delivery_id: UUID) -> None:
        try:
            deliveries.attempt(delivery_id)
        except Exception:
            logger.exception("Delivery %s could not be attempted", delivery_id)
        finally:
            self._under_way.discard(delivery_id)
            connection.close()


def is_running() -> bool:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE application_name = %s AND datname = current_database()", [APPLICATION]
        )
        return cursor.fetchone() is not None
