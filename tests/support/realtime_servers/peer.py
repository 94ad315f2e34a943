import base64
import json
from contextlib import suppress
from itertools import count
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict
from websockets.exceptions import ConnectionClosed

KEY = "sk-loopback-0123456789"
APP_ID = "1234567"
REPLY_RATE = 24_000


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Append(Strict):
    type: Literal["input_audio_buffer.append"]
    event_id: str
    audio: str


def tone(seconds):
    return (8000 * np.sin(np.arange(int(seconds * REPLY_RATE)) * 2 * np.pi * 440 / REPLY_RATE)).astype("<i2").tobytes()


class Peer:
    """One session. The test plays the vendor's model; the peer checks and records what Weilu sends."""

    rate = 16_000

    def __init__(self, socket, faults):
        self.socket, self.faults = socket, faults
        self.instructions = self.pause_ms = self.speed = None
        self.pcm = bytearray()
        self.typed, self.truncated, self.seen = [], [], []
        self.updates = []
        """The instructions sent in mid-call."""
        self.on_update = "accept"
        """Or "ignore", or with OpenAI "refuse"."""
        self.made = {}
        self.cancels = 0
        self.left = self.closed = False
        self._numbers = count(1)

    def run(self, mute):
        try:
            if not mute:
                self.greet(self.socket.request.headers)
            for message in self.socket:
                if not mute:
                    self.take(message)
        except ConnectionClosed:
            pass
        except Exception as fault:
            self.faults.append(fault)
        finally:
            self.closed = True

    @property
    def seconds_heard(self):
        return len(self.pcm) / 2 / self.rate

    def hears(self, text):
        """A whole turn of hers. None fails its transcript."""
        self.transcribes(self.notices(), text)

    def answers(self, text, seconds=0.3, *, done=True):
        reply = f"reply_{next(self._numbers)}"
        self.begins(reply)
        for start in range(0, len(text), 3):
            self.writes(reply, text[start : start + 3])
        pcm = tone(seconds)
        self.made[reply] = seconds * 1000
        for start in range(0, len(pcm), 4801):
            self.speaks(reply, pcm[start : start + 4801])
        if done:
            self.ends(reply)
        return reply

    def drop(self):
        self.socket.close_socket()

    def send(self, message):
        with suppress(ConnectionClosed):
            self.socket.send(message)

    def keep(self, pcm):
        assert self.instructions is not None, "audio before the session was set up"
        assert len(pcm) == self.rate // 50 * 2, "a packet is 20 ms"
        self.pcm += pcm


class JsonPeer(Peer):
    def take(self, message):
        assert isinstance(message, str)
        event = json.loads(message)
        self.check(event)
        if event["type"] == "input_audio_buffer.append":
            self.keep(base64.b64decode(Append.model_validate(event).audio, validate=True))
        else:
            self.seen.append(event["type"])

    def emit(self, kind, **fields):
        self.send(json.dumps(self.checked({"type": kind, "event_id": f"event_{next(self._numbers)}", **fields})))

    def checked(self, event):
        return event
