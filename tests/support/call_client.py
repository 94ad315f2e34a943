"""A browser without the browser: it pairs, calls, plays audio and types, against a real server.

tablet = Tablet("http://127.0.0.1:8000")
pair(scope, tablet.code)
with tablet.call() as call:
    exchange = call.say(samples)  # or call.type("你好")
"""

import http.client
import json
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.cookies import SimpleCookie
from urllib.parse import urlsplit

import numpy as np
from websockets.sync.client import connect

RATE = 16_000
FRAME = 512
PATIENCE_SECONDS = 180
TURN_FAILURES = {"not_understood", "recognition_failed", "not_saved", "reply_failed", "too_long", "busy"}


@dataclass
class Exchange:
    heard: str = ""
    reply: str = ""
    audio: bytes = b""
    error: str | None = None
    ended: str | None = None


class Tablet:
    def __init__(self, address):
        self.address = address.rstrip("/")
        self.cookie = ""
        headers, _ = self._get("/talk/")
        self.cookie = f"weilu_device={SimpleCookie(headers['Set-Cookie'])['weilu_device'].value}"

    @property
    def code(self):
        """None once it is paired."""
        return json.loads(self._get("/talk/status/")[1])["code"]

    @contextmanager
    def call(self, *, has_voice=False, mode=None, origin=None, path="/ws/talk/"):
        """Leaving the block ends the call as her button does, and waits until her last words are kept."""
        with connect(
            self.address.replace("http", "ws", 1) + path,
            origin=(self.address if origin is None else origin) or None,
            additional_headers={"Cookie": self.cookie},
            proxy=None,
            max_queue=None,
            open_timeout=PATIENCE_SECONDS,
        ) as socket:
            call = Call(socket)
            call.send(type="voice", available=has_voice)
            if mode:
                call.send(type="listen", mode=mode)
            call.expect("ready")
            yield call
            if not call.ended:
                call.stop()

    def _get(self, path):
        with closing(http.client.HTTPConnection(urlsplit(self.address).netloc, timeout=PATIENCE_SECONDS)) as connection:
            connection.request("GET", path, headers={"Cookie": self.cookie})
            response = connection.getresponse()
            assert response.status == 200, f"{path} answered {response.status}"
            return response.headers, response.read()


class Call:
    def __init__(self, socket):
        self.socket = socket
        self.messages = []
        self.ended = None

    def say(self, samples):
        """16 kHz mono floats, sent at once and followed by silence. Waits for the whole reply."""
        self.play(np.concatenate([samples, np.zeros(6 * RATE)]))
        return self.exchange()

    def type(self, text):
        self.send(type="text", text=text)
        return self.exchange()

    def play(self, samples, *, real_time=False):
        pcm = (np.clip(samples, -1, 1) * 32767).astype("<i2")
        began = time.monotonic()
        for start in range(0, len(pcm), FRAME):
            if real_time:
                time.sleep(max(0, began + start / RATE - time.monotonic()))
            self.socket.send(pcm[start : start + FRAME].tobytes())

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def stop(self):
        self.send(type="stop")
        return self.expect("ended")["reason"]

    def drop(self):
        """Vanish without a close frame, as a tablet does when its network goes."""
        self.ended = "dropped"
        self.socket.close_socket()

    def receive(self):
        """The next message. A binary one comes as {"type": "audio", "pcm": ...}."""
        frame = self.socket.recv(PATIENCE_SECONDS)
        message = {"type": "audio", "pcm": frame} if isinstance(frame, bytes) else json.loads(frame)
        if message["type"] == "ended":
            self.ended = message["reason"]
        self.messages.append(message)
        return message

    def expect(self, kind, **fields):
        while not (message := self.receive()).items() >= {"type": kind, **fields}.items():
            assert not self.ended, f"the call ended ({self.ended}) before any {kind}"
        return message

    def exchange(self):
        """Plays the reply at once, and returns when the call is listening again or has ended."""
        exchange = Exchange()
        while not self.ended:
            message = self.receive()
            if message["type"] == "heard":
                exchange.heard += message["text"]
            elif message["type"] == "sentence":
                exchange.reply += message["text"]
                self.send(type="played", id=message["id"])
            elif message["type"] == "audio":
                exchange.audio += message["pcm"]
            elif message["type"] == "error" and message["code"] in TURN_FAILURES:
                exchange.error = message["code"]
                if message["code"] in ("too_long", "busy"):
                    break
            elif message.get("state") == "listening" and (exchange.heard or exchange.error):
                break
        exchange.ended = self.ended
        return exchange
