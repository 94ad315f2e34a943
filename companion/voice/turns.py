"""Finds her turns in a stream of judged frames. It counts audio, never the clock."""

from dataclasses import dataclass

import numpy as np

from providers.ports import DETECTOR_FRAME, SAMPLE_RATE, Samples


def frames_in(milliseconds: int) -> int:
    return round(milliseconds * SAMPLE_RATE / DETECTOR_FRAME / 1000)


# Speech is harder to start than to sustain, so that a voice which trails off is not cut short.
STARTS_SPEECH = 0.5
SUSTAINS_SPEECH = 0.35
SHORTEST_SPEECH = frames_in(160)
PRE_ROLL = frames_in(480)
PAUSE = frames_in(400)
# A piece ends at her first pause past the usual length, or else at a quiet moment before the longest.
USUAL_PIECE = frames_in(12_000)
LONGEST_PIECE = frames_in(25_000)
# A monologue is kept in parts, so that a crash cannot take the whole of it.
LONGEST_TURN = frames_in(180_000)


@dataclass(frozen=True)
class Piece:
    """As much of a turn as is recognised at once."""

    audio: Samples
    """Empty when the turn's last words went with the piece before."""
    ends_turn: bool


class TurnFinder:
    def __init__(self, end_of_turn_ms: int) -> None:
        self._wait = frames_in(end_of_turn_ms)
        self._frames: list[Samples] = []
        self._voiced = 0
        self._silent = 0
        self._handed_over = 0

    @property
    def stirring(self) -> bool:
        """A sound has begun that may prove to be speech."""
        return self._voiced > 0

    @property
    def in_turn(self) -> bool:
        return self._voiced >= SHORTEST_SPEECH

    def add(self, frame: Samples, probability: float) -> Piece | None:
        self._frames.append(frame)
        if probability >= (SUSTAINS_SPEECH if self.stirring and not self._silent else STARTS_SPEECH):
            self._voiced += 1
            self._silent = 0
        else:
            self._silent += 1

        if not self.in_turn:
            if not self.stirring or self._silent >= PAUSE:
                self._voiced = 0
                del self._frames[:-PRE_ROLL]
        elif self._silent >= self._wait:
            return self.finish()
        elif len(self._frames) >= USUAL_PIECE and self._silent == PAUSE:
            # The next piece shares the end of the pause, in case she had softly begun again.
            return self._cut(len(self._frames), overlap=PAUSE // 2)
        elif len(self._frames) >= LONGEST_PIECE and self._silent < PAUSE:
            loudness = np.square(self._frames[USUAL_PIECE:]).sum(axis=1)
            return self._cut(USUAL_PIECE + int(loudness.argmin()))
        return None

    def finish(self) -> Piece | None:
        """End the turn now, if there is one."""
        spoken = len(self._frames) - self._silent
        end = spoken + PAUSE if spoken > 0 else 0
        piece = Piece(_joined(self._frames[:end]), ends_turn=True) if self.in_turn else None
        self._frames = self._frames[end:][-PRE_ROLL:]
        self._voiced = self._handed_over = 0
        return piece

    def _cut(self, end: int, overlap: int = 0) -> Piece:
        self._handed_over += end
        piece = Piece(_joined(self._frames[:end]), ends_turn=self._handed_over >= LONGEST_TURN)
        del self._frames[: end - overlap]
        if piece.ends_turn:
            self._handed_over = 0
        return piece


def _joined(frames: list[Samples]) -> Samples:
    return np.concatenate(frames) if frames else np.zeros(0, np.float32)
