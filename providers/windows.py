"""Cuts a recording into windows that hold speech and that a recogniser can take whole."""

from collections.abc import Iterator

import numpy as np

from providers.local.detector import Silero
from providers.ports import DETECTOR_FRAME, SAMPLE_RATE, Samples

SURE, POSSIBLE = 0.5, 0.2
# In detector frames of 32 ms.
LEAST_SPEECH = 3
PAUSE = 47
MARGIN = 12
VALLEY = 7

MOST_GAIN = 30


def speech_windows(audio: Samples, seconds: float) -> Iterator[Samples]:
    """Only long stretches without a voice are left out. Silence, noise and music give no window."""
    audio = _levelled(audio)
    likelihood = Silero().probabilities(np.pad(audio, (0, DETECTOR_FRAME)))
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


def _levelled(audio: Samples) -> Samples:
    """A soft voice far from the microphone is raised to where the models expect it."""
    levelled: Samples = np.nan_to_num(audio).clip(-1, 1).astype(np.float32, copy=False)
    peak = max(levelled.max(initial=0), -levelled.min(initial=0))
    if 0 < peak < 0.3:
        levelled *= min(MOST_GAIN, 0.3 / peak)
    return levelled


def _stretches(likelihood: Samples) -> Iterator[tuple[int, int]]:
    """Whatever might be speech is kept, so long as it is near something that surely is."""
    possible = np.flatnonzero(likelihood >= POSSIBLE)
    for frames in np.split(possible, np.flatnonzero(np.diff(possible) > PAUSE) + 1):
        if np.count_nonzero(likelihood[frames] >= SURE) >= LEAST_SPEECH:
            yield max(0, int(frames[0]) - MARGIN), min(len(likelihood), int(frames[-1]) + 1 + MARGIN)


def _split(likelihood: Samples, start: int, end: int, longest: int) -> Iterator[tuple[int, int]]:
    """Cuts at the clearest pause, so that no word is halved and no sliver is left at the end."""
    while end - start > longest:
        first, last = start + longest // 3, min(start + longest, end - longest // 6)
        cut = first + int(np.convolve(likelihood[first:last], np.ones(VALLEY), "valid").argmin()) + VALLEY // 2
        yield start, cut
        start = cut
    yield start, end
