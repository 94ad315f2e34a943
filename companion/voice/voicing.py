"""A reply's words and their sound, both made ahead of playback."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass

import numpy as np

from companion.voice.line import Line, Manner
from companion.voice.partner import Draft, Partner, Utterance
from companion.voice.setup import Setup
from companion.voice.tasks import Tasks
from companion.voice.wording import spoken_form
from providers.ports import Speech, Synthesiser

logger = logging.getLogger(__name__)

KNEE, CEILING = 0.6, 0.98


@dataclass(frozen=True)
class Stage:
    """What every reply in a call shares."""

    partner: Partner
    line: Line
    setup: Setup
    tasks: Tasks


class Script:
    """Collects a draft's sentences as fast as they come. It changes nothing, so it may be dropped at any point."""

    def __init__(self, stage: Stage, expected: Utterance | None) -> None:
        self.draft: Draft | None = None
        self.sentences: list[str] = []
        self.timings: dict[str, int] = {}
        self._failure: Exception | None = None
        self._grown = asyncio.Event()
        self._writing = stage.tasks.start(self._write(stage.partner, expected))
        self._writing.add_done_callback(lambda _: self._grown.set())

    async def sentence(self, index: int) -> str | None:
        """None past the end. A failure takes its place after the sentences before it."""
        while index >= len(self.sentences) and not self._writing.done():
            self._grown.clear()
            await self._grown.wait()
        if index < len(self.sentences):
            return self.sentences[index]
        if self._failure:
            raise self._failure
        return None

    def drop(self) -> None:
        self._writing.cancel()

    async def _write(self, partner: Partner, expected: Utterance | None) -> None:
        began = asyncio.get_running_loop().time()
        try:
            self.draft = await partner.draft(expected)
            async with aclosing(self.draft.sentences) as sentences:
                async for sentence in sentences:
                    if sentence.strip():
                        if not self.sentences:
                            self.timings = {**self.draft.timings, "first_sentence_ms": milliseconds_since(began)}
                        self.sentences.append(sentence)
                        self._grown.set()
        except Exception as error:
            self._failure = error


class Voicing:
    """One sentence of a script, synthesised as soon as it is written."""

    def __init__(self, stage: Stage, script: Script, index: int) -> None:
        self._stage, self._script = stage, script
        self.index = index
        self.text: str | None = None
        """Known by the time that `chunks` yields or ends. None past the end of the script."""
        self.seconds = 0.0
        self.first_audio_ms = 0
        self.complete = False
        self._chunks: asyncio.Queue[Speech | Exception | None] = asyncio.Queue()
        self._making = stage.tasks.start(self._make())

    async def chunks(self) -> AsyncIterator[Speech]:
        """None at all leaves the sentence to the device's own voice, or to its caption."""
        while (chunk := await self._chunks.get()) is not None:
            if isinstance(chunk, Exception):
                raise chunk
            yield chunk

    def drop(self) -> None:
        self._making.cancel()

    async def _make(self) -> None:
        try:
            self.text = await self._script.sentence(self.index)
            if self.text is not None and self._script.draft:
                await self._voice(spoken_form(self.text, self._stage.setup.language), self._script.draft.manner)
        except Exception as error:
            self._chunks.put_nowait(error)
        self.complete = True
        self._chunks.put_nowait(None)

    async def _voice(self, text: str, manner: Manner) -> None:
        await self._synthesise(await self._stage.partner.synthesiser(), text, manner)
        if not (self.seconds or self._stage.line.has_voice):
            await self._synthesise(await asyncio.to_thread(self._stage.setup.last_resort), text, manner)

    async def _synthesise(self, synthesiser: Synthesiser | None, text: str, manner: Manner) -> None:
        if synthesiser is None:
            return
        began = asyncio.get_running_loop().time()
        try:
            async with aclosing(synthesiser.stream(text, manner.speed)) as chunks:
                async for chunk in chunks:
                    if len(chunk.samples):
                        if not self.seconds:
                            self.first_audio_ms = milliseconds_since(began)
                        self.seconds += len(chunk.samples) / chunk.rate
                        self._chunks.put_nowait(amplified(chunk, manner.gain))
        except Exception:
            logger.exception("Synthesis failed")


def amplified(speech: Speech, gain: float) -> Speech:
    """Peaks are rounded off below full scale, never clipped."""
    if gain == 1:
        return speech
    samples = speech.samples * np.float32(gain)
    if gain > 1:
        size, room = np.abs(samples), CEILING - KNEE
        samples = np.where(size > KNEE, np.sign(samples) * (KNEE + room * np.tanh((size - KNEE) / room)), samples)
    return Speech(samples.astype(np.float32, copy=False), speech.rate)


def milliseconds_since(moment: float) -> int:
    return round(1000 * (asyncio.get_running_loop().time() - moment))
