"""How a web process stops: it takes no new call, lets its calls and requests finish, and then exits."""

import asyncio
import signal
from typing import Any

from devices import draining

NOTICE_SECONDS = 5
"""Pages are served for at least this long after /healthz has turned, so that the proxy can notice."""


class Stopper:
    def __init__(self, server: Any, seconds: float) -> None:
        self._server, self._seconds = server, seconds
        self._stopping: asyncio.Task[None] | None = None

    def listen(self) -> None:
        loop = asyncio.get_event_loop()
        for number in (signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(number, self._on_signal)

    def _on_signal(self) -> None:
        """A second one ends the calls now."""
        if self._stopping:
            self._seconds = 0
        draining.begin(self._seconds)
        self._stopping = self._stopping or asyncio.create_task(self._stop())

    async def _stop(self) -> None:
        clock = asyncio.get_running_loop().time
        began = clock()
        await draining.drained()
        while (waited := clock() - began) < self._seconds and (waited < NOTICE_SECONDS or self._is_busy()):
            await asyncio.sleep(draining.LOOK_SECONDS)
        self._server.stop()

    def _is_busy(self) -> bool:
        # This module is imported before Django is set up.
        from companion.outages.call import holds_an_emergency

        handlers = (details.get("application_instance") for details in self._server.connections.values())
        return holds_an_emergency() or any(handler and not handler.done() for handler in handlers)
