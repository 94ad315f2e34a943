"""Cuts a stream of samples into passages of speech, at its pauses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from companion.imports.audio.sound.packets import PACKET
from providers.local.detector import Silero
from providers.ports import DETECTOR_FRAME, SAMPLE_RATE, Samples
from providers.sound.windows import POSSIBLE, SURE, VALLEY, levelled

# In detector frames of 32 ms.
PAUSE = 14
"""Short, since an answer follows its question closely and a passage should hold one voice."""
MARGIN = PAUSE // 2
LEAST_SPEECH = 4
LONGEST = 600
"""With its margins, within a recogniser's window."""

LONGEST_LEAD = 3 * SAMPLE_RATE // 2


@dataclass(frozen=True)
class Cut:
    """Its ends fall between Opus packets."""

    start: int
    """In samples, from the start of the recording."""
    audio: Samples
    lead: Samples
    """The pause since the last passage, if it was short enough for the two to be played as one."""

    @property
    def start_ms(self) -> int:
        return self.start * 1000 // SAMPLE_RATE

    @property
    def end_ms(self) -> int:
        return (self.start + len(self.audio)) * 1000 // SAMPLE_RATE


def cuts(blocks: Iterable[Samples], start: int = 0) -> Iterator[list[Cut]]:
    """For each block, the passages that it completed. `start` is where the blocks begin: 0, or a passage's end."""
    finder, last_end = _Finder(), start
    audio, origin = np.zeros(0, np.float32), start
    for block in chain(blocks, [None]):
        audio = np.concatenate([audio, np.zeros(PACKET, np.float32) if block is None else block])
        found = []
        for stretch in finder.stretches(block):
            first, end = (min(start + edge, origin + len(audio)) // PACKET * PACKET for edge in stretch)
            lead = last_end if first - last_end <= LONGEST_LEAD else first
            found.append(Cut(first, audio[first - origin : end - origin], audio[lead - origin : first - origin]))
            last_end = end
        spent = max(0, start + finder.position - LONGEST_LEAD - PACKET - origin)
        audio, origin = audio[spent:], origin + spent
        yield found


class _Finder:
    def __init__(self) -> None:
        self._detector = Silero()
        self._likelihood = self._unjudged = np.zeros(0, np.float32)
        self.position = 0
        """No later stretch begins before this sample."""

    def stretches(self, block: Samples | None) -> Iterator[tuple[int, int]]:
        """None is the end of the recording. Silence and noise give no stretch."""
        self._likelihood = np.concatenate([self._likelihood, self._judged(block)])
        while stretch := _first_stretch(self._likelihood):
            start, end = stretch
            if np.count_nonzero(self._likelihood[start:end] >= SURE) >= LEAST_SPEECH:
                yield self.position + start * DETECTOR_FRAME, self.position + end * DETECTOR_FRAME
            self._pass(end)
        possible = np.flatnonzero(self._likelihood >= POSSIBLE)
        self._pass(max(0, int(possible[0] if len(possible) else len(self._likelihood)) - MARGIN))

    def _judged(self, block: Samples | None) -> Samples:
        if block is None:
            return np.zeros(PAUSE + 1, np.float32)
        audio = np.concatenate([self._unjudged, block])
        self._unjudged = audio[len(audio) // DETECTOR_FRAME * DETECTOR_FRAME :]
        return self._detector.probabilities(levelled(audio))

    def _pass(self, frames: int) -> None:
        self._likelihood, self.position = self._likelihood[frames:], self.position + frames * DETECTOR_FRAME


def _first_stretch(likelihood: Samples) -> tuple[int, int] | None:
    """None until its end is known."""
    possible = np.flatnonzero(likelihood >= POSSIBLE)
    if not len(possible):
        return None
    start = max(0, int(possible[0]) - MARGIN)
    gaps = np.flatnonzero(np.diff(possible, append=len(likelihood)) > PAUSE)
    last = int(possible[gaps[0] if len(gaps) else -1])
    if last - start <= LONGEST:
        return (start, last + 1 + MARGIN) if len(gaps) else None
    # She did not pause, so it ends where she came closest to it, and leaves more than a sliver.
    first, limit = start + LONGEST // 3, start + LONGEST - LONGEST // 10
    return start, first + int(np.convolve(likelihood[first:limit], np.ones(VALLEY), "valid").argmin()) + VALLEY // 2
