"""Knows the scenes' clauses by how their loudness rises and falls, which a codec leaves alone."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from benchmarks.rig.scenes import spoken
from providers.ports import SAMPLE_RATE, Samples

HOP = SAMPLE_RATE // 100
LEAST_HOPS = 70
LEAST_LIKENESS = 0.9
SHARED_HOPS = 10
AUDIBLE = 0.03
"""Of the loudest moment."""


class Recogniser:
    def __init__(self, clauses: Iterable[str]) -> None:
        self._outlines = {clause: _outline(spoken(clause)) for clause in clauses}

    def transcribe(self, samples: Samples) -> str:
        """A clause that the audio begins or ends within gives only that share of its characters."""
        heard = _outline(samples)
        audible = np.flatnonzero(heard > AUDIBLE * heard.max(initial=0))
        if not len(audible) or len(heard := heard[audible[0] : audible[-1] + 1]) < LEAST_HOPS:
            return ""
        found = sorted(((*_best_place(heard, known), clause) for clause, known in self._outlines.items()), reverse=True)
        taken, parts = np.zeros(len(heard), bool), []
        for likeness, start, clause in found:
            length = len(self._outlines[clause])
            first, last = max(start, 0), min(start + length, len(heard))
            if likeness >= LEAST_LIKENESS and taken[first:last].sum() <= SHARED_HOPS:
                taken[first:last] = True
                begin, end = (round((hop - start) / length * len(clause)) for hop in (first, last))
                parts.append((first, clause[begin:end]))
        return "".join(text for _start, text in sorted(parts))


def _outline(samples: Samples) -> Samples:
    power = np.square(samples[: len(samples) // HOP * HOP]).reshape(-1, HOP).mean(axis=1)
    return np.asarray(np.sqrt(power[:-1] + power[1:]), np.float32)


def _best_place(heard: Samples, known: Samples) -> tuple[float, int]:
    """Pearson's correlation over the overlap, and the hop at which the clause starts."""
    slide = partial(np.correlate, mode="full")
    across, along = np.ones_like(heard), np.ones_like(known)
    count, sum_heard, sum_known = slide(across, along), slide(heard, along), slide(across, known)
    together = slide(heard, known) - sum_heard * sum_known / count
    spread = (slide(heard**2, along) - sum_heard**2 / count) * (slide(across, known**2) - sum_known**2 / count)
    likeness = np.where(count >= LEAST_HOPS, together / np.sqrt(np.maximum(spread, 1e-6)), 0)
    return float(likeness.max()), int(likeness.argmax()) - len(known) + 1
