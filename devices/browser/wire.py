"""What the page may send, and how much of it. docs/devices/call-protocol.md describes both directions."""

from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field, StrictBool, StrictInt, TypeAdapter, ValidationError

from companion.voice.line import Mode
from devices.allowance import Allowance
from providers.ports import SAMPLE_RATE, Samples

MAX_MESSAGE_BYTES = 64 * 1024
PCM_BYTES_A_SECOND = 2 * SAMPLE_RATE


class Typed(BaseModel):
    type: Literal["text"]
    text: str


class Voice(BaseModel):
    type: Literal["voice"]
    available: StrictBool


class Listen(BaseModel):
    type: Literal["listen"]
    mode: Mode


class Playing(BaseModel):
    type: Literal["playing"]
    id: StrictInt
    ms: float = Field(ge=0, allow_inf_nan=False)


class Played(BaseModel):
    type: Literal["played"]
    id: StrictInt


class Control(BaseModel):
    type: Literal["wake", "end_turn", "interrupt", "stop"]


Command = Typed | Voice | Listen | Playing | Played | Control
_commands: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="type")])


class BadFrame(Exception):
    def __init__(self, code: Literal["malformed", "oversized"]) -> None:
        self.code = code


def read(frame: bytes | str) -> Samples | Command:
    if len(frame if isinstance(frame, bytes) else frame.encode()) > MAX_MESSAGE_BYTES:
        raise BadFrame("oversized")
    if isinstance(frame, bytes):
        if len(frame) % 2:
            raise BadFrame("malformed")
        return np.frombuffer(frame, "<i2").astype(np.float32) / np.float32(32768)
    try:
        return _commands.validate_json(frame)
    except ValidationError:
        raise BadFrame("malformed") from None


def pcm(samples: Samples) -> bytes:
    return (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()


def allowance() -> Allowance:
    return Allowance(bytes_a_second=PCM_BYTES_A_SECOND, for_a_packet=0.01, for_a_command=0.1)
