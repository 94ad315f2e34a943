"""Keeps her voice, out of the way of the reply."""

import asyncio
import logging
from contextlib import suppress
from uuid import UUID

from companion.voice.partner import CallEnded, Partner
from companion.voice.turns import Pcm, as_samples

logger = logging.getLogger(__name__)

MOST_WAITING = 8
DELAY_SECONDS = 0.5
"""Encoding is heavy, and the first moments of a reply have the greater need."""


class Recorder:
    def __init__(self, partner: Partner) -> None:
        self._partner = partner
        self._keeping: set[asyncio.Task[None]] = set()
        self._closing = asyncio.Event()

    async def add(self, turn_id: UUID, audio: Pcm) -> None:
        """Waits only when storage has fallen far behind."""
        if len(self._keeping) >= MOST_WAITING:
            await asyncio.wait(self._keeping, return_when=asyncio.FIRST_COMPLETED)
        task = asyncio.create_task(self._keep(turn_id, audio))
        self._keeping.add(task)
        task.add_done_callback(self._keeping.discard)

    async def finish(self) -> None:
        self._closing.set()
        if self._keeping:
            await asyncio.wait(self._keeping)

    async def _keep(self, turn_id: UUID, audio: Pcm) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._closing.wait(), DELAY_SECONDS)
        try:
            await self._partner.keep_voice(turn_id, as_samples(audio))
        except CallEnded:
            pass
        except Exception:
            logger.exception("A turn's audio could not be kept")
