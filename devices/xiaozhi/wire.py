"""What the firmware may send, how much of it, and how audio is framed in both directions."""

import json
import struct
import time
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from companion.voice.line import Mode

MAX_MESSAGE_BYTES = 64 * 1024
VERSIONS = (1, 2, 3)
SPEAKER_RATE = 24_000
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


class Allowance:
    """Counted in seconds of audio. The burst lets a stalled network catch up, or a client play a file at speed."""

    BURST = 180.0
    A_SECOND = 4.0
    FOR_A_PACKET = 0.02
    FOR_A_COMMAND = 1.0
    BYTES_A_SECOND = 64_000
    """Opus at its very densest."""

    def __init__(self) -> None:
        self._left = self.BURST
        self._counted_at = time.monotonic()

    def covers(self, frame: bytes | str) -> bool:
        now = time.monotonic()
        self._left = min(self.BURST, self._left + (now - self._counted_at) * self.A_SECOND)
        self._counted_at = now
        least = self.FOR_A_PACKET if isinstance(frame, bytes) else self.FOR_A_COMMAND
        self._left -= max(least, len(frame) / self.BYTES_A_SECOND)
        return self._left >= 0

    def spend(self, seconds: float) -> None:
        """A packet's size does not tell how much audio it holds."""
        self._left -= max(0, seconds - self.FOR_A_PACKET)
