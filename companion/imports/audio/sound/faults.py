"""Why a file cannot be used."""

from enum import StrEnum


class Fault(StrEnum):
    DAMAGED = "damaged"
    CUT_SHORT = "cut_short"
    UNKNOWN_CODEC = "unknown_codec"
    NO_SOUND = "no_sound"
    NO_SPEECH = "no_speech"
    TOO_LONG = "too_long"


class Unusable(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.value)
        self.fault = fault
