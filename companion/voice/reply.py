"""One reply on its way to her, a sentence at a time."""

import asyncio
from collections.abc import Callable

from companion.voice.line import Playback, Position
from companion.voice.partner import Timings
from companion.voice.sentences import beginning, joined, usual_seconds
from companion.voice.voicing import Script, Stage, Voicing, milliseconds_since


class Reply:
    """Its first sentence is voiced at once. Nothing reaches the device or the partner until `start`."""

    def __init__(self, stage: Stage, script: Script, first_sentence: int = 0) -> None:
        self._stage = stage
        self.script = script
        self._voicings = [Voicing(stage, script, first_sentence)]
        self._seconds_given: list[float] = []
        self._playback: Playback | None = None
        self._delivery: asyncio.Task[None] | None = None
        self._stopped_at: Position | None = None
        self._timings: dict[str, int] = {}
        self._insisted = False
        self._nudged = asyncio.Event()
        self.interrupted = False

    @property
    def under_way(self) -> bool:
        return self._delivery is not None and not (self.interrupted or self._delivery.done())

    @property
    def speaking(self) -> bool:
        return self.under_way and self._playback is not None

    @property
    def insistent(self) -> bool:
        """No sound holds it back or stops it. A tap still does."""
        return self._insisted or bool(self.script.draft and self.script.draft.urgent)

    def insist(self) -> None:
        self._insisted = True
        self.nudge()

    def nudge(self) -> None:
        """The floor may have become free."""
        self._nudged.set()

    def start(
        self, floor_is_free: Callable[[], bool], changed: Callable[[], None], turn_ended_at: float, timings: Timings
    ) -> None:
        self._timings.update(timings)
        self._delivery = self._stage.tasks.start(self._deliver(floor_is_free, changed, turn_ended_at))

    def interrupt(self) -> None:
        """The script goes on being written, in case it was a false alarm."""
        if self._delivery and self.under_way:
            self.interrupted = True
            self._delivery.cancel()
            self._stop()

    def rest(self) -> "Reply":
        """From the beginning of the sentence that was cut."""
        at = self._stopped_at or Position()
        return Reply(self._stage, self.script, self._voicings[0].index + at.sentence + (at.share >= 1))

    def drop(self) -> None:
        self.script.drop()
        self._stop()

    async def finish(self, changed: Callable[[], None]) -> None:
        """Wait for the end, keep what she heard, and raise whatever cut the reply short."""
        assert self._delivery
        await asyncio.wait([self._delivery])
        failure = None if self._delivery.cancelled() else self._delivery.exception()
        self._stop()
        changed()
        if played := self._played():
            await self._stage.partner.said(played, self._timings, joined(self.script.sentences))
        if failure:
            raise failure

    def _stop(self) -> None:
        for voicing in self._voicings:
            voicing.drop()
        if self._playback and self._stopped_at is None:
            self._playback.stop()
            self._stopped_at = self._playback.position()

    def _played(self) -> str:
        at = self._stopped_at or Position()
        texts = [voicing.text or "" for voicing in self._voicings[: len(self._seconds_given)]]
        if at.sentence >= len(texts):
            return joined(texts)
        voicing, text, share = self._voicings[at.sentence], texts[at.sentence], at.share
        if voicing.seconds:
            length = voicing.seconds if voicing.complete else max(voicing.seconds, usual_seconds(text))
            share *= self._seconds_given[at.sentence] / length
        return joined([*texts[: at.sentence], beginning(text, share)])

    async def _deliver(self, floor_is_free: Callable[[], bool], changed: Callable[[], None], since: float) -> None:
        failure = None
        try:
            while await self._give(self._voicings[-1], floor_is_free, changed, since):
                pass
        except Exception as error:
            failure = error
        if self._playback:
            await self._playback.finish()
            self._stopped_at = self._playback.position()
        if failure:
            raise failure

    async def _give(
        self, voicing: Voicing, floor_is_free: Callable[[], bool], changed: Callable[[], None], since: float
    ) -> bool:
        """Hands one sentence to the edge. False when there are no more."""
        chunks = voicing.chunks()
        chunk = await anext(chunks, None)
        if voicing.text is None:
            return False
        if self._playback is None:
            while not (self.insistent or floor_is_free()):
                self._nudged.clear()
                await self._nudged.wait()
            self._playback = self._stage.line.speak()
            self._timings |= self.script.timings
            self._timings |= {"synthesis_ms": voicing.first_audio_ms, "first_audio_ms": milliseconds_since(since)}
            changed()
        self._voicings.append(Voicing(self._stage, self.script, voicing.index + 1))
        self._seconds_given.append(len(chunk.samples) / chunk.rate if chunk else 0)
        await self._playback.add(voicing.text, chunk)
        async for chunk in chunks:
            self._seconds_given[-1] += len(chunk.samples) / chunk.rate
            await self._playback.add("", chunk)
        return True
