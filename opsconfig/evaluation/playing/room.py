"""Her device, and a recorder beside it.

The room's clock runs at the real rate whenever she is waiting, and skips ahead over sound that decides nothing.
"""

import asyncio
from dataclasses import dataclass, field

import numpy as np

from companion.voice.line import Event, Notice, Position, State
from companion.voice.sentences import usual_seconds
from opsconfig.evaluation.playing.speaker import AUDIBLE, resampled
from providers.ports import SAMPLE_RATE, Samples, Speech

GAP_SECONDS = 0.3
"""A reply that runs dry for longer is heard to stall."""
TICK_SECONDS = 0.02


class Room:
    """Implements Line."""

    has_voice = False

    def __init__(self) -> None:
        self._clock = asyncio.get_running_loop().time
        self._origin = self._clock()
        self._hers: list[tuple[float, Samples]] = []
        self.replies: list[Played] = []
        self.notices: list[Notice] = []
        self.state = State.LISTENING
        self.states_told = 0
        self.may_skip = False
        """She will not speak before the reply ends, so it need not be sat through."""

    def now(self) -> float:
        return self._clock() - self._origin

    def skip_to(self, moment: float) -> None:
        self._origin -= max(0, moment - self.now())

    def she_says(self, at: float, samples: Samples) -> None:
        self._hers.append((at, samples))

    @property
    def playing(self) -> "Played | None":
        return next((reply for reply in self.replies[-1:] if reply.stopped_at is None), None)

    def tell(self, event: Event) -> None:
        if isinstance(event, State):
            self.state, self.states_told = event, self.states_told + 1
        elif isinstance(event, Notice):
            self.notices.append(event)

    def speak(self) -> "Played":
        self.replies.append(Played(self, self.now()))
        return self.replies[-1]

    def recording(self) -> Samples:
        """Both voices as she would have heard them, waits and overlaps included. Blocks."""
        sounds = [*self._hers, *(sound for reply in self.replies for sound in reply.sounds())]
        places = [(round(at * SAMPLE_RATE), samples) for at, samples in sounds]
        tape = np.zeros(max((at + len(samples) for at, samples in places), default=0) + SAMPLE_RATE, np.float32)
        for at, samples in places:
            tape[at : at + len(samples)] += samples
        return tape.clip(-1, 1)


@dataclass
class _Run:
    """Audio of one sentence that plays without a break."""

    sentence: int
    start: float
    end: float
    chunks: list[Speech] = field(default_factory=list)


class Played:
    """Implements Playback, as a device that plays each chunk as soon as the one before has ended."""

    def __init__(self, room: Room, began_at: float) -> None:
        self._room, self._runs = room, list[_Run]()
        self.began_at = self._ends_at = began_at
        self.stopped_at: float | None = None
        self.sentences: list[str] = []
        self.gaps_ms: list[int] = []

    async def add(self, caption: str, speech: Speech | None) -> None:
        self.sentences += [caption] if caption else []
        start, index = max(self._room.now(), self._ends_at), len(self.sentences) - 1
        if self._runs and start - self._ends_at > GAP_SECONDS:
            self.gaps_ms.append(round(1000 * (start - self._ends_at)))
        if caption or not self._runs or start > self._ends_at:
            self._runs.append(_Run(index, start, start))
        self._ends_at = start + (len(speech.samples) / speech.rate if speech else usual_seconds(caption))
        self._runs[-1].end = self._ends_at
        self._runs[-1].chunks += [speech] if speech else []

    async def finish(self) -> None:
        while self._room.now() < self._ends_at and not self._room.may_skip:
            await asyncio.sleep(TICK_SECONDS)
        self._room.skip_to(self._ends_at)
        self.stop()

    def stop(self) -> None:
        if self.stopped_at is None:
            self.stopped_at = self._room.now()

    def position(self) -> Position:
        at = self._room.now() if self.stopped_at is None else self.stopped_at
        if not (cut := next((run for run in self._runs if run.end > at), None)):
            return Position(len(self.sentences))
        runs = [run for run in self._runs if run.sentence == cut.sentence]
        heard = sum(max(0, min(at, run.end) - run.start) for run in runs)
        return Position(cut.sentence, heard / (sum(run.end - run.start for run in runs) or 1))

    @property
    def voices(self) -> list[str]:
        """Told apart by their sample rates, which is enough to catch most stand-ins."""
        return [f"{run.chunks[0].rate} Hz" if run.chunks else "captions" for run in self._runs]

    @property
    def is_mute(self) -> bool:
        """It came with a second or more of audio, and none of that could be heard."""
        chunks = [chunk for run in self._runs for chunk in run.chunks]
        seconds = sum(len(chunk.samples) / chunk.rate for chunk in chunks)
        return seconds >= 1 and all(np.abs(chunk.samples).max(initial=0) < AUDIBLE for chunk in chunks)

    def sounds(self) -> list[tuple[float, Samples]]:
        until, sounds = self.stopped_at or self._ends_at, []
        for run in self._runs:
            if run.chunks and run.start < until:
                whole = Speech(np.concatenate([chunk.samples for chunk in run.chunks]), run.chunks[0].rate)
                sounds.append((run.start, resampled(whole)[: round((until - run.start) * SAMPLE_RATE)]))
        return sounds
