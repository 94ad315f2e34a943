"""Cuts a recording into windows that hold speech and that a recogniser can take whole."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from providers.local.detector import Silero
from providers.ports import DETECTOR_FRAME, SAMPLE_RATE, Samples

SURE, POSSIBLE = 0.5, 0.2
# In detector frames of 32 ms.
LEAST_SPEECH = 3
PAUSE = 47
MARGIN = 12
VALLEY = 7
NEARBY = 20

MOST_GAIN = 30


def speech_windows(audio: Samples, seconds: float) -> Iterator[Samples]:
    """Only long stretches without a voice are left out. Silence and noise give no window."""
    audio = levelled(audio)
    likelihood = _likelihood(audio)
    longest = int(seconds * SAMPLE_RATE) // DETECTOR_FRAME
    pieces: list[Samples] = []
    for stretch in _stretches(likelihood):
        for start, end in _split(likelihood, *stretch, longest):
            piece = audio[start * DETECTOR_FRAME : end * DETECTOR_FRAME]
            if sum(map(len, pieces)) + len(piece) > longest * DETECTOR_FRAME:
                yield np.concatenate(pieces)
                pieces = []
            pieces.append(piece)
    if pieces:
        yield np.concatenate(pieces)


def voiced(audio: Samples) -> NDArray[np.bool_]:
    """For each sample, whether it is surely speech."""
    return np.repeat(_likelihood(audio) >= SURE, DETECTOR_FRAME)[: len(audio)]


def pause_near(audio: Samples, sample: int) -> int:
    """The best place to cut within about half a second."""
    frame = sample // DETECTOR_FRAME
    return _clearest_pause(_likelihood(audio), max(0, frame - NEARBY), frame + NEARBY) * DETECTOR_FRAME


def _likelihood(audio: Samples) -> Samples:
    return Silero().probabilities(np.pad(audio, (0, DETECTOR_FRAME)))


def _clearest_pause(likelihood: Samples, first: int, last: int) -> int:
    return first + int(np.convolve(likelihood[first:last], np.ones(VALLEY), "valid").argmin()) + VALLEY // 2


def levelled(audio: Samples) -> Samples:
    """A soft voice far from the microphone is raised to where the models expect it."""
    raised: Samples = np.nan_to_num(audio).clip(-1, 1).astype(np.float32, copy=False)
    peak = max(raised.max(initial=0), -raised.min(initial=0))
    if 0 < peak < 0.3:
        raised *= min(MOST_GAIN, 0.3 / peak)
    return raised


def _stretches(likelihood: Samples) -> Iterator[tuple[int, int]]:
    """Whatever might be speech is kept, so long as it is near something that surely is."""
    possible = np.flatnonzero(likelihood >= POSSIBLE)
    for frames in np.split(possible, np.flatnonzero(np.diff(possible) > PAUSE) + 1):
        if np.count_nonzero(likelihood[frames] >= SURE) >= LEAST_SPEECH:
            yield max(0, int(frames[0]) - MARGIN), min(len(likelihood), int(frames[-1]) + 1 + MARGIN)


def _split(likelihood: Samples, start: int, end: int, longest: int) -> Iterator[tuple[int, int]]:
    """Cuts at the clearest pause, so that no word is halved and no sliver is left at the end."""
    while end - start > longest:
        cut = _clearest_pause(likelihood, start + longest // 3, min(start + longest, end - longest // 6))
        yield start, cut
        start = cut
    yield start, end
