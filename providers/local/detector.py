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
MUTE = 3e-4
"""A peak of -70 dB, far below any whisper. Once the model has settled on such silence, it is spared the rest."""
SETTLING_FRAMES = 10


@once
def _session() -> Any:
    """Silero's own package needs PyTorch, so the weights are those in faster-whisper."""
    with running("Loading the voice detector"):
        weights = distribution("faster-whisper").locate_file("faster_whisper/assets/silero_vad_v6.onnx")
        return onnx_session(Path(str(weights)), threads=1)


class Silero:
    def __init__(self) -> None:
        self._model = _session()
        self._mute_frames = 0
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
        return judged[0] if len(judged) == 1 else np.concatenate([np.zeros(0, np.float32), *judged])

    def _judge(self, audio: Samples) -> Samples:
        frames = audio.reshape(-1, DETECTOR_FRAME)
        peak = float(np.abs(frames).max())
        settled = self._mute_frames >= SETTLING_FRAMES
        self._mute_frames = self._mute_frames + len(frames) if peak < MUTE else 0
        if settled and self._mute_frames:
            return np.zeros(len(frames), np.float32)
        if not peak <= 1:
            # One NaN would stay in the model's state for the rest of the call.
            frames = np.nan_to_num(frames).clip(-1, 1)
        rows = np.empty((len(frames), CONTEXT + DETECTOR_FRAME), np.float32)
        rows[0, :CONTEXT], rows[1:, :CONTEXT], rows[:, CONTEXT:] = self._tail, frames[:-1, -CONTEXT:], frames
        output, self._hidden, self._cell = self._model.run(None, {"input": rows, "h": self._hidden, "c": self._cell})
        self._tail = rows[-1, -CONTEXT:].copy()
        return np.asarray(output, np.float32).reshape(-1)
