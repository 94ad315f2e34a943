"""Cuts a stream of judged frames into pieces to recognise. It counts audio, never the clock."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from providers.ports import DETECTOR_FRAME, SAMPLE_RATE, Samples

Pcm = NDArray[np.int16]
"""Audio that is held for long, at half the size."""


def frames_in(milliseconds: int) -> int:
    return round(milliseconds * SAMPLE_RATE / DETECTOR_FRAME / 1000)


# Speech is harder to start than to sustain, so that a voice which trails off is not cut short.
STARTS_SPEECH = 0.5
SUSTAINS_SPEECH = 0.35
MIGHT_BE_SPEECH = 0.25
SHORTEST_SPEECH = frames_in(160)
SHORTEST_WORD = frames_in(96)
PRE_ROLL = frames_in(480)
DETECTOR_LAG = frames_in(192)

SHORT_PAUSE = frames_in(128)
PAUSE = frames_in(400)
LONG_PAUSE = frames_in(2000)
LONGEST_PAUSE_KEPT = frames_in(10_000)
EAGER_GUESSES = 3
ANOTHER_GUESS = frames_in(4000)
"""A piece has so many guesses, and earns another for this much speech. With none left, a guess takes a full pause."""

# A piece ends at a pause past the usual length, or else at a quiet moment before the longest.
USUAL_PIECE = frames_in(5000)
LONGEST_PIECE = frames_in(20_000)
# A monologue is kept in parts, so that a crash cannot take the whole of it.
USUAL_PART = frames_in(45_000)
LONGEST_PART = frames_in(75_000)


@dataclass(frozen=True, eq=False)
class Piece:
    """As much of a turn as is recognised at once."""

    audio: Samples
    """Empty when it held no more than a click."""


@dataclass(frozen=True)
class Cut:
    piece: Piece
    """The very object that `guess` gave, if nothing was said after that."""
    part: Pcm | None = None
    """When a part of the turn ends here too: all its audio, pauses included."""


class TurnFinder:
    """Knows when a turn has begun and how long she has been silent. When it ends is for the caller to say."""

    def __init__(self) -> None:
        self._frames: list[Pcm] = []
        self._is_voiced: list[bool] = []
        self._voiced = self._silent = self._lag = 0
        self._piece_start = self._sound_end = 0
        self._guess: Piece | None = None
        self._guesses = 0

    @property
    def stirring(self) -> bool:
        """A sound has begun that may prove to be speech."""
        return self._voiced > 0

    @property
    def in_turn(self) -> bool:
        return self._voiced >= SHORTEST_SPEECH

    @property
    def silence(self) -> int:
        """Samples since her voice truly stopped."""
        return self._silent * DETECTOR_FRAME + self._lag

    @property
    def paused(self) -> bool:
        """Long enough to be worth a guess that she has finished."""
        allowed = EAGER_GUESSES + (self._sound_end - self._piece_start) // ANOTHER_GUESS
        return self.in_turn and self._quiet >= (SHORT_PAUSE if self._guesses < allowed else PAUSE)

    @property
    def _quiet(self) -> int:
        return len(self._frames) - self._sound_end

    def guess(self) -> Piece:
        """The last piece, should she say no more."""
        if self._guess is None:
            self._guess = self._piece(self._sound_end + PAUSE)
            self._guesses += 1
        return self._guess

    def still_guesses(self, piece: Piece) -> bool:
        return piece is self._guess

    def add(self, frame: Pcm, probability: float) -> Cut | None:
        voiced = probability >= (SUSTAINS_SPEECH if self.stirring and not self._silent else STARTS_SPEECH)
        cut = self._resume() if voiced and self.in_turn else None
        self._frames.append(frame)
        self._is_voiced.append(voiced)
        if voiced:
            self._voiced += 1
            self._silent = self._lag = 0
        else:
            self._silent += 1
        # A murmur does not hold the turn open, but it may be a word, so it goes to the recogniser.
        if voiced or (probability >= MIGHT_BE_SPEECH and self._silent > SHORT_PAUSE):
            self._sound_end, self._guess = len(self._frames), None

        if not self.in_turn:
            if not self.stirring or self._silent >= PAUSE:
                self._voiced = 0
                self._drop(len(self._frames) - PRE_ROLL)
        elif self._silent == SHORT_PAUSE:
            self._lag = _lag(self._frames)
        elif self._quiet > LONGEST_PAUSE_KEPT:
            del self._frames[-PRE_ROLL - 1], self._is_voiced[-PRE_ROLL - 1]
        elif not cut and self._sound_end - self._piece_start >= LONGEST_PIECE:
            first = self._piece_start + LONGEST_PIECE // 2
            end = first + int(_power(self._frames[first : self._sound_end], DETECTOR_FRAME).argmin())
            return self._cut(self._piece(end), end, LONGEST_PART)
        return cut

    def finish(self) -> Cut | None:
        """End the turn now, if there is one."""
        end = min(len(self._frames), self._sound_end + PAUSE)
        cut = self._cut(self.guess(), end, 0) if self.in_turn else None
        self._drop(len(self._frames) - PRE_ROLL)
        self._voiced = 0
        return cut

    def _resume(self) -> Cut | None:
        long_enough = self._sound_end - self._piece_start >= USUAL_PIECE
        if self._quiet < (PAUSE if long_enough else LONG_PAUSE):
            return None
        # The next piece takes the end of the pause, in case she had softly begun again.
        return self._cut(self.guess(), max(self._sound_end + SHORT_PAUSE, len(self._frames) - PRE_ROLL), USUAL_PART)

    def _cut(self, piece: Piece, next_start: int, part_length: int) -> Cut:
        self._piece_start, self._guess, self._guesses = next_start, None, 0
        if next_start < part_length:
            return Cut(piece)
        part = np.concatenate(self._frames[:next_start])
        self._drop(next_start)
        return Cut(piece, part)

    def _piece(self, end: int) -> Piece:
        span = slice(self._piece_start, end)
        if sum(self._is_voiced[span]) < SHORTEST_WORD:
            return Piece(np.zeros(0, np.float32))
        return Piece(as_samples(np.concatenate(self._frames[span])))

    def _drop(self, count: int) -> None:
        if count > 0:
            del self._frames[:count], self._is_voiced[:count]
            self._piece_start, self._sound_end = 0, max(0, self._sound_end - count)


def as_pcm(samples: Samples) -> Pcm:
    pcm: Pcm = (samples.clip(-1, 1) * 32767).astype(np.int16)
    return pcm


def as_samples(pcm: Pcm) -> Samples:
    return pcm.astype(np.float32) / np.float32(32767)


def _power(frames: list[Pcm], block: int) -> Samples:
    power: Samples = np.square(np.concatenate(frames), dtype=np.float32).reshape(-1, block).mean(axis=1)
    return power


def _lag(frames: list[Pcm]) -> int:
    """How many samples of this short pause the detector still took for speech, going by their loudness."""
    block = DETECTOR_FRAME // 4
    speech, pause = _power(frames[-PRE_ROLL - SHORT_PAUSE : -SHORT_PAUSE], block), _power(frames[-SHORT_PAUSE:], block)
    audible = np.flatnonzero(speech > max(3 * np.median(pause), speech.max() / 10_000))
    return min(DETECTOR_LAG * DETECTOR_FRAME, (len(speech) - 1 - int(audible[-1])) * block) if len(audible) else 0
