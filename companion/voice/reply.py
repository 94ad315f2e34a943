"""One reply on its way to her, a sentence at a time."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Callable

from companion.voice import inference
from companion.voice.line import Line
from companion.voice.partner import CallEnded, Partner
from companion.voice.sentences import joined
from providers.ports import Speech, Synthesiser

logger = logging.getLogger(__name__)


class Reply:
    """Starts at once, and holds its first sentence until she has stopped talking."""

    def __init__(
        self,
        partner: Partner,
        line: Line,
        last_resort: Callable[[], Synthesiser | None],
        floor_is_free: asyncio.Event,
        changed: Callable[[], None],
    ) -> None:
        self._partner = partner
        self._line = line
        self._last_resort = last_resort
        self._floor_is_free = floor_is_free
        self._changed = changed
        self._reached_her: list[str] = []
        self._ready: asyncio.Queue[tuple[str, Speech | None] | Exception | None] = asyncio.Queue(1)
        self._delivery = asyncio.create_task(self._deliver())
        self.interrupted = False

    @property
    def under_way(self) -> bool:
        return not (self.interrupted or self._delivery.done())

    @property
    def speaking(self) -> bool:
        return self.under_way and bool(self._reached_her)

    def interrupt(self) -> None:
        if self.under_way:
            self.interrupted = True
            self._delivery.cancel()

    async def finish(self) -> None:
        """Wait for the end, keep the sentences that she was shown, and raise whatever cut the reply short."""
        await asyncio.wait([self._delivery])
        self._changed()
        failure = None if self._delivery.cancelled() else self._delivery.exception()
        if self._reached_her:
            await self._partner.said(joined(self._reached_her))
        if failure:
            raise failure

    async def _deliver(self) -> None:
        await self._wait_for_floor()
        preparing = asyncio.create_task(self._prepare())
        try:
            while (sentence := await self._ready.get()) is not None:
                if isinstance(sentence, Exception):
                    raise sentence
                if not self._reached_her:
                    await self._wait_for_floor()
                self._reached_her.append(sentence[0])
                self._changed()
                await self._line.play(*sentence)
        finally:
            preparing.cancel()
            await asyncio.wait([preparing])

    async def _wait_for_floor(self) -> None:
        # She may have begun again between the event and this task's turn to run.
        while not self._floor_is_free.is_set():
            await self._floor_is_free.wait()

    async def _prepare(self) -> None:
        """Keeps ahead of playback. A failure takes its place in the queue, after the sentences before it."""
        try:
            sentences = self._partner.reply()
            try:
                async for text in sentences:
                    if text.strip():
                        await self._ready.put((text, await self._voice(text)))
            finally:
                if isinstance(sentences, AsyncGenerator):
                    await sentences.aclose()
        except Exception as error:
            await self._ready.put(error)
        else:
            await self._ready.put(None)

    async def _voice(self, text: str) -> Speech | None:
        """None leaves the sentence to the device's own voice, or to its caption."""
        try:
            if synthesiser := await self._partner.synthesiser():
                return await inference.synthesis.run(synthesiser.speak, text)
        except CallEnded:
            raise
        except Exception:
            logger.exception("Synthesis failed")
        try:
            if not self._line.has_voice and (synthesiser := await inference.synthesis.run(self._last_resort)):
                return await inference.synthesis.run(synthesiser.speak, text)
        except Exception:
            logger.exception("The last-resort voice failed")
        return None
