"""What the firmware may send, how much of it, and how audio is framed in both directions."""

import json
import struct
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from companion.voice.line import Mode
from devices.allowance import Allowance

MAX_MESSAGE_BYTES = 64 * 1024
VERSIONS = (1, 2, 3)
SPEAKER_RATE = 24_000
DENSEST_OPUS_BYTES_A_SECOND = 64_000
_V2 = struct.Struct(">HHIII")
_V3 = struct.Struct(">BBH")


class BadFrame(Exception):
    def __init__(self, code: Literal["malformed", "oversized"]) -> None:
        self.code = code


class AudioParams(BaseModel):
    format: str = "opus"


class Hello(BaseModel):
    type: Literal["hello"]
    version: int = 1
    transport: str = "websocket"
    features: dict[str, Any] | None = None
    audio_params: AudioParams = AudioParams()


class Listen(BaseModel):
    type: Literal["listen"]
    state: Literal["detect", "start", "stop"]
    mode: Mode | None = None


class Abort(BaseModel):
    type: Literal["abort"]


Command = Hello | Listen | Abort
_commands: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="type")])


def read(text: str) -> Command | None:
    """None for a type that we have no use for, such as a tool's result."""
    try:
        return _commands.validate_json(text)
    except ValidationError as error:
        if error.errors()[0]["type"] == "union_tag_invalid":
            return None
        raise BadFrame("malformed") from None


def write(kind: str, **fields: object) -> str:
    return json.dumps({"type": kind, **fields}, ensure_ascii=False)


def unframed(frame: bytes, version: int) -> bytes:
    if version == 1:
        return frame
    header = _V2 if version == 2 else _V3
    if len(frame) < header.size:
        raise BadFrame("malformed")
    fields = header.unpack_from(frame)
    kind, size = fields[1 if version == 2 else 0], fields[-1]
    if kind != 0 or size > len(frame) - header.size:
        raise BadFrame("malformed")
    return frame[header.size : header.size + size]


def framed(packet: bytes, version: int) -> bytes:
    if version == 1:
        return packet
    return (_V2.pack(2, 0, 0, 0, len(packet)) if version == 2 else _V3.pack(0, 0, len(packet))) + packet


def allowance() -> Allowance:
    return Allowance(bytes_a_second=DENSEST_OPUS_BYTES_A_SECOND, for_a_packet=0.02, for_a_command=1.0)
