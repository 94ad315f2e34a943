"""What the vendors' protocols have in common. A wire translates messages; it never touches the network."""

import base64
import json
import math
import re
from abc import ABC, abstractmethod
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from typing import Any, ClassVar
from uuid import uuid4

import numpy as np

from providers import metering
from providers.ports import SAMPLE_RATE, Speech, Unavailable, Unreadable
from providers.realtime.port import REPLY_RATE, Committed, Event, Opening, ReplyAudio, ReplyDone, Transcript
from providers.realtime.settings import Vendor

MAX_MESSAGE_BYTES = 2**20
PACKET_MS = 20
SILENCE_MARGIN_MS = 300
TOKENS_A_SECOND: metering.Amounts = {"audio_in_tokens": 10, "audio_out_tokens": 25}
"""A rough rate, for audio whose usage no vendor stated."""
Fields = dict[str, Any]


class Wire(ABC):
    """One session's state. `read` raises a ProviderError when the session cannot go on."""

    input_rate: ClassVar[int] = SAMPLE_RATE
    pause_range_ms: ClassVar[tuple[int, int]]

    def __init__(self, vendor: Vendor, opening: Opening, send: Callable[[str | bytes], None]) -> None:
        self.vendor, self.opening, self.send = vendor, opening, send
        self.pause_ms = min(max(opening.pause_ms, self.pause_range_ms[0]), self.pause_range_ms[1])
        self.packet_bytes = self.input_rate * PACKET_MS // 1000 * 2
        self.ready = self.finished = False
        self.under_way = ""
        """The reply that the vendor is still making."""
        self.committed: deque[str] = deque(maxlen=64)
        self._voiced, self._voiced_bytes, self._odd_byte = "", 0, b""
        self.unbilled = defaultdict[metering.Unit, float](float)
        """Seconds of audio since the vendor last stated its usage."""
        self._states_usage = False

    @property
    def url(self) -> str:
        return self.vendor.url

    @abstractmethod
    def headers(self) -> dict[str, str]: ...

    @abstractmethod
    def begin(self) -> None:
        """The socket is open. `read` carries the handshake on until `ready`."""

    @abstractmethod
    def read(self, message: str | bytes) -> Iterator[Event]: ...

    @abstractmethod
    def audio(self, packet: bytes) -> None: ...

    @abstractmethod
    def interrupt(self, reply: str, played_ms: int) -> None: ...

    def finish(self) -> None:
        """Take leave. `read` carries that on until `finished`."""
        self.finished = True

    def rest(self) -> None:  # noqa: B027
        """The audio has stopped coming. For most vendors the websocket's pings are enough."""

    def text(self, text: str) -> bool:
        return False

    def update(self, instructions: str) -> bool:
        return False

    def end_turn(self) -> None:
        """The vendor's detector counts audio, so her pause can be sent all at once."""
        for _ in range((self.pause_ms + SILENCE_MARGIN_MS) // PACKET_MS):
            self.audio(bytes(self.packet_bytes))

    def commit(self, turn: str) -> Iterator[Event]:
        if turn not in self.committed:
            self.committed.append(turn)
            yield Committed(turn)

    def transcript(self, turn: str, text: str | None) -> Iterator[Event]:
        yield from self.commit(turn)
        yield Transcript(turn, text)

    def voice(self, reply: str, pcm: bytes) -> Iterator[Event]:
        """A message may end in the middle of a sample."""
        if reply != self._voiced:
            self._voiced, self._voiced_bytes, self._odd_byte = reply, 0, b""
        self._voiced_bytes += len(pcm)
        self.unbilled["audio_out_tokens"] += len(pcm) / 2 / REPLY_RATE
        pcm = self._odd_byte + pcm
        whole = len(pcm) - len(pcm) % 2
        self._odd_byte = pcm[whole:]
        if whole:
            samples = (np.frombuffer(pcm[:whole], "<i2") / 32768).astype(np.float32)
            yield ReplyAudio(reply, Speech(samples, REPLY_RATE))

    def bill(self, usage: object) -> None:
        if amounts := metering.read(usage):
            self.unbilled.clear()
            self._states_usage = True
            metering.report(metering.Spent("realtime", self.vendor.model, amounts))

    def bill_the_rest(self) -> None:
        """A reply that the end of the session cut off, or everything if the vendor states no usage."""
        if self._states_usage:
            self.unbilled.pop("audio_in_tokens", None)
        amounts = {unit: math.ceil(seconds * TOKENS_A_SECOND[unit]) for unit, seconds in self.unbilled.items()}
        self.unbilled.clear()
        if any(amounts.values()):
            metering.report(metering.Spent("realtime", self.vendor.model, amounts, estimated=True))

    def voiced_ms(self, reply: str) -> int:
        return self._voiced_bytes // 2 * 1000 // REPLY_RATE if reply == self._voiced else 0

    def done(self, reply: str) -> Iterator[Event]:
        if reply == self.under_way:
            self.under_way = ""
        yield ReplyDone(reply)


class JsonWire(Wire):
    def emit(self, kind: str, **fields: object) -> str:
        """Returns the event's id."""
        self.send(json.dumps({"type": kind, "event_id": (event_id := f"event_{uuid4().hex}"), **fields}))
        return event_id

    def audio(self, packet: bytes) -> None:
        self.emit("input_audio_buffer.append", audio=base64.b64encode(packet).decode())

    def audio_delta(self, reply: str, event: Fields) -> Iterator[Event]:
        try:
            pcm = base64.b64decode(string(event, "delta"), validate=True)
        except ValueError:
            raise Unreadable("its audio was not base64") from None
        return self.voice(reply, pcm)


def parsed(message: str | bytes) -> Fields:
    try:
        fields = json.loads(message)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise Unreadable("a message was not a JSON object")
    return fields


def string(fields: Fields, name: str) -> str:
    """Empty when absent."""
    value = fields.get(name)
    if not isinstance(value, str | None):
        raise Unreadable(f"its {name} was not text")
    return (value or "").encode(errors="ignore").decode()


def nested(fields: Fields, name: str) -> Fields:
    value = fields.get(name)
    return value if isinstance(value, dict) else {}


def refusal(code: object) -> Unavailable:
    """Only a plain code is shown: the vendor's message may quote her words or the key."""
    plain = re.fullmatch(r"\d{1,10}|[a-z]{1,20}(_[a-z]{1,20}){1,5}", str(code))
    return Unavailable(f"it reported an error ({code})" if plain else "it reported an error")
