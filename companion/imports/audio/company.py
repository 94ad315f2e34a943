"""Whether she seems to have company on a recording that no one has marked. It stops an import, and marks nothing."""

from itertools import pairwise

import numpy as np

from companion.imports.audio.sound import timbre
from companion.imports.models import Import
from companion.imports.readers.prose import is_question

QUESTIONS = 0.15
"""Of the passages. Someone who talks alone also asks "do you know?" now and then."""


def is_heard(source: Import) -> bool:
    """Two pitches of voice, or questions that are put to her and answered."""
    rows = list(source.passages.exclude(text="").values_list("text", "timbre"))
    answered = [text for (text, _), (reply, _) in pairwise(rows) if is_question(text) and not is_question(reply)]
    is_interview = len(answered) >= max(2, QUESTIONS * len(rows))
    voices = np.array([np.frombuffer(described, np.float32) for _text, described in rows if described])
    return is_interview or timbre.are_several(voices)
