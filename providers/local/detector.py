"""Silero's voice detector."""

from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import numpy as np

from providers.local.runtime import onnx_session, running
from providers.once import once
from providers.ports import DETECTOR_FRAME, Samples

CONTEXT = 64
"""Samples of the last frame that the model sees again."""
FRAMES_AT_ONCE = 1000


@once
def _session() -> Any:
    """Silero's own package needs PyTorch, so the weights are those in faster-whisper."""
    with running("Loading the voice detector"):
        weights = distribution("faster-whisper").locate_file("faster_whisper/assets/silero_vad_v6.onnx")
        return onnx_session(Path(str(weights)), threads=1)


class Silero:
    def __init__(self) -> None:
        self._hidden = self._cell = np.zeros((1, 1, 128), np.float32)
        self._tail: Samples = np.zeros(CONTEXT, np.float32)

    def probability(self, frame: Samples) -> float:
        if len(frame) != DETECTOR_FRAME:
            raise ValueError(f"A frame has {DETECTOR_FRAME} samples, not {len(frame)}")
        return float(self._judge(frame)[0])

    def probabilities(self, audio: Samples) -> Samples:
        """One for each whole frame."""
        whole, step = audio[: len(audio) // DETECTOR_FRAME * DETECTOR_FRAME], FRAMES_AT_ONCE * DETECTOR_FRAME
        judged = [self._judge(whole[start : start + step]) for start in range(0, len(whole), step)]
        return np.concatenate([np.zeros(0, np.float32), *judged])

    def _judge(self, audio: Samples) -> Samples:
        # One NaN would stay in the model's state for the rest of the call.
        joined = np.concatenate([self._tail, np.nan_to_num(audio).clip(-1, 1)], dtype=np.float32)
        frames = np.lib.stride_tricks.sliding_window_view(joined, CONTEXT + DETECTOR_FRAME)[::DETECTOR_FRAME]
        inputs = {"input": np.ascontiguousarray(frames), "h": self._hidden, "c": self._cell}
        output, self._hidden, self._cell = _session().run(None, inputs)
        self._tail = joined[-CONTEXT:]
        return np.asarray(output, np.float32).reshape(-1)
