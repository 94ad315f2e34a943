"""A call that stores no turn twice, and answers an emergency even when it can store nothing."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import AsyncGenerator, Callable, Coroutine
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.db import Error, transaction

from companion.calling.calls import Call
from companion.outages.state import Snapshot
from companion.outages.waiting import Result, Waiter
from companion.replies.cleaner import sentences
from companion.safety import scripts
from companion.voice.partner import CallEnded, Draft, Heard, Timings, Utterance
from core.models import Turn
from providers import registry
from providers.ports import Recogniser, Synthesiser

logger = logging.getLogger(__name__)

MOST_HELD = 5
HOLD_SECONDS = 6 * 3600
RETRY_SECONDS = 2

_retrying: set[asyncio.Task[None]] = set()
"""They outlive their calls."""


def holds_an_emergency() -> bool:
    """It would be lost with this process."""
    return bool(_retrying)


@dataclass(frozen=True)
class _Sent:
    """A turn whose commit was sent, whether or not an answer came."""

    utterance: Utterance
    turn: Turn
    heard: Heard
    after: Snapshot


@dataclass
class _Outage:
    """Apart from the call's own state, which a failed turn puts back."""

    waiter: Waiter = field(default_factory=Waiter)
    writing: asyncio.Lock = field(default_factory=asyncio.Lock)
    held: deque[tuple[Utterance, Timings]] = field(default_factory=deque)
    """Cries that are still to be stored, and so to raise their alerts."""
    script: str = ""
    """The answer to her last turn, if that could not be stored."""
    sent: _Sent | None = None
    is_retrying: bool = False
    is_closed: bool = False


class SteadyCall(Call):
    """While her consents cannot be read, only the models on this machine hear her or speak."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._outage = _Outage()
        super().__init__(*arguments, **options)

    async def recogniser(self) -> Recogniser:
        with suppress(Error):
            return await self._outage.waiter.wait(super().recogniser)
        return await asyncio.to_thread(registry.recogniser, self.scope.elder.spoken, remote_allowed=False)

    async def synthesiser(self) -> Synthesiser | None:
        if not self._outage.script:
            with suppress(Error):
                return await self._outage.waiter.wait(super().synthesiser)
        return await asyncio.to_thread(registry.synthesiser, self.scope.elder.language, remote_allowed=False)

    async def hear(self, utterance: Utterance, timings: Timings | None = None) -> Heard:
        self._outage.script = ""
        write = partial(self._in_order, partial(super().hear, utterance, timings))
        hear = partial(self._outage.waiter.wait, write, partial(self.is_urgent, utterance.text))
        try:
            return await hear()
        except CallEnded:
            raise
        except Exception:
            if not (script := await asyncio.to_thread(self._watch.script_ahead, utterance.text)):
                raise
            logger.exception("An emergency could not be stored")
        # One lost connection is no outage.
        with suppress(Exception):
            return await hear()
        language = self.brief.language
        self._outage.script = scripts.join(language, script, scripts.phrases(language)["undelivered"])
        self._hold(utterance, timings or {})
        return Heard("", farewell=False, manner=self.manner, kept=False)

    async def draft(self, expected: Utterance | None) -> Draft:
        if expected or not self._outage.script:
            try:
                return await self._outage.waiter.wait(partial(super().draft, expected))
            except Error:
                if expected or not self._watch.script:
                    raise
        return Draft(_spoken(self._outage.script or self._watch.script), self.manner, basis=None, urgent=True)

    async def said(self, text: str, timings: Timings | None = None, whole: str = "") -> None:
        try:
            await self._outage.waiter.wait(partial(self._in_order, partial(super().said, text, timings, whole)))
        except Error:
            # She has heard it. To say now that the reply failed would only confuse her.
            logger.exception("A reply could not be stored")

    async def close(self) -> None:
        self._outage.is_closed = True
        if not self._outage.is_retrying:
            await super().close()

    async def _emergency(self, script: str) -> AsyncGenerator[str, None]:
        """Word of the alert's delivery is left out if it cannot be read."""
        with suppress(Error):
            async with aclosing(super()._emergency(script)) as answer:
                async for sentence in answer:
                    yield sentence

    def _hear(self, utterance: Utterance, timings: Timings) -> Heard:
        """Harmless to repeat, even after a commit that went through just as the connection was lost."""
        sent = self._outage.sent
        if sent and sent.utterance is utterance and Turn.objects.filter(pk=sent.turn.pk).exists():
            sent.after.restore()
            return sent.heard
        before = Snapshot(self, *self._acts)
        try:
            with transaction.atomic():
                heard = super()._hear(utterance, timings)
                if self._heard and self._heard.turn:
                    self._outage.sent = _Sent(utterance, self._heard.turn, heard, Snapshot(self, *self._acts))
        except Exception:
            before.restore()
            raise
        return heard

    async def _in_order(self, write: Callable[[], Coroutine[Any, Any, Result]]) -> Result:
        async with self._outage.writing:
            while held := self._outage.held:
                try:
                    await super().hear(*held[0])
                except Error:
                    raise
                except Exception:
                    logger.exception("A held emergency cannot be stored")
                held.popleft()
            return await write()

    def _hold(self, utterance: Utterance, timings: Timings) -> None:
        if len(self._outage.held) < MOST_HELD:
            self._outage.held.append((utterance, timings))
        if not self._outage.is_retrying:
            self._outage.is_retrying = True
            _retrying.add(task := asyncio.create_task(self._retry()))
            task.add_done_callback(_retrying.discard)

    async def _retry(self) -> None:
        deadline = time.monotonic() + HOLD_SECONDS
        while self._outage.held and time.monotonic() < deadline:
            await asyncio.sleep(RETRY_SECONDS)
            with suppress(Error):
                await self._outage.waiter.wait(partial(self._in_order, partial(asyncio.sleep, 0)))
        if self._outage.held:
            logger.error("An emergency of elder %s was never stored, so nobody was told", self.scope.elder.pk)
            self._outage.held.clear()
        self._outage.is_retrying = False
        if self._outage.is_closed:
            with suppress(Error):  # The sweep closes what is left open.
                await super().close()


async def _spoken(script: str) -> AsyncGenerator[str, None]:
    for sentence in sentences(script):
        yield sentence
