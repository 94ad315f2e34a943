"""What a call's engine is given to work with."""

from collections.abc import Callable
from dataclasses import dataclass

from providers.ports import Language, Synthesiser, VoiceDetector


@dataclass(frozen=True)
class Setup:
    language: Language
    end_of_turn_ms: int
    new_detector: Callable[[], VoiceDetector]
    last_resort: Callable[[], Synthesiser | None]
    """The voice for a device that has none. Both of these may block."""
    idle_seconds: float = 180
    prepare: bool = True
    """Whether to work on the reply during her pauses."""
