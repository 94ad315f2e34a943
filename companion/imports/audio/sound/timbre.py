"""Guessing which of one recording's voices speaks, from passages that a person has marked.

Pitch and the average spectrum tell a few voices apart on one microphone. They identify no one.
"""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from providers.ports import SAMPLE_RATE, Samples

FRAME, STEP, SPECTRUM = 640, 320, 1024
BANDS, CEPSTRA = 32, 16
LOWEST_HZ, HIGHEST_HZ = 60, 400
LEAST_EXAMPLES = 3
LEAST_ACCURACY = 0.9
SHRINKAGE = 0.5
CLEAR = 0.25
"""How far from midway a passage must lie, where the two marked voices' averages lie 0.5 to either side."""
STRANGER = 2.5
"""Times the usual distance from her average, beyond which it may be someone who has not been marked yet."""
APART = np.log(1.4)
"""Between two voices' pitches. A man's and a woman's usually lie further apart, and two women's nearer."""
LEAST_PASSAGES, LEAST_SHARE = 2, 0.1
STEADY = np.log(1.3)
"""Within a passage. Past it, the pitch found is that of noise or of two voices."""
SEPARATE = 4.0
"""Times the spread within each voice."""


def describe(audio: Samples) -> Samples:
    frames = sliding_window_view(np.pad(audio, (0, FRAME)), FRAME)[::STEP] * np.hanning(FRAME)
    energy = (frames**2).sum(axis=1)
    power = np.abs(np.fft.rfft(frames[energy >= 0.1 * np.percentile(energy, 90)], SPECTRUM)) ** 2
    bands = np.log(power @ _bands().T + 1e-9).mean(axis=0)
    cepstra = np.cos(np.pi / BANDS * np.outer(np.arange(1, CEPSTRA + 1), np.arange(BANDS) + 0.5)) @ bands
    shortest = SAMPLE_RATE // HIGHEST_HZ
    periods = shortest + np.fft.irfft(np.sqrt(power))[:, shortest : SAMPLE_RATE // LOWEST_HZ].argmax(axis=1)
    return np.concatenate([cepstra, np.log(np.percentile(periods, [35, 50, 65]))]).astype(np.float32)


def guess(marked: Samples, hers: NDArray[np.bool_], unmarked: Samples) -> list[bool | None]:
    """None where it is unclear, and everywhere unless the marked passages can be told apart themselves."""
    if min(hers.sum(), (~hers).sum()) < LEAST_EXAMPLES or _accuracy(marked, hers) < LEAST_ACCURACY:
        return [None] * len(unmarked)
    leaning, is_familiar = _leaning(marked, hers, unmarked)
    return [
        True if lean > CLEAR and familiar else False if lean < -CLEAR else None
        for lean, familiar in zip(leaning, is_familiar, strict=True)
    ]


def are_several(described: Samples) -> bool:
    """Whether the passages' pitches fall into two clear groups. Two voices of one pitch go unnoticed."""
    pitches = np.sort([row[CEPSTRA + 1] for row in described if np.ptp(row[CEPSTRA:]) <= STEADY])
    least = max(LEAST_PASSAGES, round(LEAST_SHARE * len(pitches)))
    if len(pitches) < 2 * least:
        return False
    places = range(least, len(pitches) - least + 1, 1 + len(pitches) // 200)
    splits = [(pitches[:at], pitches[at:]) for at in places]
    high, low = min(splits, key=lambda pair: sum(side.var() * len(side) for side in pair))
    spread = np.sqrt((high.var() * len(high) + low.var() * len(low)) / len(pitches))
    return bool(low.mean() - high.mean() >= max(APART, SEPARATE * spread))


def _accuracy(marked: Samples, hers: NDArray[np.bool_]) -> float:
    """On passages that were held out in turn."""
    folds = np.zeros(len(hers), int)
    for side in (hers, ~hers):
        folds[side] = np.arange(side.sum()) % 10
    right = 0
    for fold in np.unique(folds):
        held = folds == fold
        right += int(((_leaning(marked[~held], hers[~held], marked[held])[0] > 0) == hers[held]).sum())
    return right / len(hers)


def _leaning(marked: Samples, hers: NDArray[np.bool_], asked: Samples) -> tuple[Samples, NDArray[np.bool_]]:
    """A linear discriminant, shrunk towards independent features since the examples are few."""
    her_mean, other_mean = marked[hers].mean(axis=0), marked[~hers].mean(axis=0)
    spread = np.cov(marked - np.where(hers[:, None], her_mean, other_mean), rowvar=False)
    inverse = np.linalg.inv((1 - SHRINKAGE) * spread + np.diag(SHRINKAGE * spread.diagonal() + 1e-3))
    direction = inverse @ (her_mean - other_mean)
    leaning = (asked - (her_mean + other_mean) / 2) @ direction / max((her_mean - other_mean) @ direction, 1e-9)

    def distance(rows: Samples) -> Samples:
        return np.asarray(np.sqrt(((rows - her_mean) @ inverse * (rows - her_mean)).sum(axis=1)), np.float32)

    return leaning, distance(asked) <= STRANGER * np.median(distance(marked[hers]))


@cache
def _bands() -> Samples:
    """Triangles, evenly spaced in mels."""
    edges = 700 * (np.geomspace(1 + 80 / 700, 1 + 7000 / 700, BANDS + 2) - 1)
    hertz = np.fft.rfftfreq(SPECTRUM, 1 / SAMPLE_RATE)
    return np.array([np.interp(hertz, edges[band : band + 3], [0, 1, 0]) for band in range(BANDS)], np.float32)
