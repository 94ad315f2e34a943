"""A scriptable OpenAI-compatible server on loopback.

    with OpenAIServer("您好", Reply(status=429), {"memories": []}) as server, server.configured("LLM"):
        ...  # providers.registry.chat() now talks to it; see server.requests

A script is a queue whose last entry repeats, or a function of the Request. An entry is a Reply, a string, or a
dict or list, which is sent as JSON text. `server.script(...)` replaces a route's script.
"""

import hashlib
import json
import os
import select
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from email.parser import BytesParser
from email.policy import HTTP
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock

import numpy as np

from providers import registry
from providers.sound.audio import to_wav

ROUTES = {
    "/v1/chat/completions": "chat",
    "/v1/embeddings": "embeddings",
    "/v1/audio/transcriptions": "transcriptions",
    "/v1/audio/speech": "speech",
}
KEY = "sk-loopback-secret"


@dataclass
class Reply:
    text: str = ""
    chunks: list[str] | None = None
    """How a stream is cut; by default, every three characters of `text`."""
    reasoning: str = ""
    """Sent as reasoning_content."""
    refusal: str | None = None
    finish_reason: str = "stop"
    """Truncation is `length`."""
    status: int = 200
    """Any other is an error whose message is `text`."""
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes | None = None
    """Sent as it is, in place of the API's format."""
    hang: bool = False
    """Says nothing until the client leaves."""
    delay: float = 0
    """Seconds before each chunk of a stream, or each byte of any other answer."""
    drop: bool = False
    """Ends a stream with no finish reason and no [DONE]."""
    logprob: float = -0.1
    """A transcription's."""


@dataclass
class Request:
    route: str
    headers: dict[str, str]
    body: dict
    """JSON, or the fields of a form, with its file as bytes."""
    abandoned: threading.Event = field(default_factory=threading.Event)
    """Set when the client leaves before the answer ends."""

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def format(self):
        asked = self.body.get("response_format")
        return asked["type"] if isinstance(asked, dict) else asked


class OpenAIServer:
    def __init__(self, *chat, lacks=()):
        """`lacks` names response formats to answer with 400: json_schema, json_object, verbose_json."""
        self.requests = []
        self.lacks = lacks
        self._scripts = {route: [""] for route in ROUTES.values()}
        self._lock = threading.Lock()
        self.closing = threading.Event()
        if chat:
            self.script(*chat)

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def script(self, *replies, route="chat"):
        self._scripts[route] = list(replies)

    def environment(self, *services):
        """The variables that switch on LLM (the default), EMBEDDING, STT or TTS."""
        models = {f"WEILU_{service}_MODEL": f"test-{service.lower()}" for service in services or ["LLM"]}
        return {"WEILU_LLM_BASE_URL": self.url, "WEILU_LLM_API_KEY": KEY, **models}

    @contextmanager
    def configured(self, *services, **variables):
        try:
            with mock.patch.dict(os.environ, self.environment(*services) | variables):
                registry.reset()
                yield self
        finally:
            registry.reset()

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            if request.format in self.lacks:
                return Reply("This response_format type is unavailable now", status=400)
            script = self._scripts[request.route]
            entry = script.pop(0) if len(script) > 1 else script[0]
        entry = entry(request) if callable(entry) else entry
        if isinstance(entry, Reply):
            return entry
        return Reply(entry if isinstance(entry, str) else json.dumps(entry, ensure_ascii=False))


def vector(text):
    """Hashed characters, so that texts which share some are near. Not of unit length."""
    values = [0.01] * 64
    for char in text:
        values[hashlib.sha256(char.encode()).digest()[0] % 64] += 1
    return values


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path not in ROUTES:
            self.send_error(404)
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(ROUTES[self.path], headers, _parse(headers["content-type"], raw))
        self.reply = self.server.owner.answer(request)
        try:
            self._respond(request, self.reply)
        except ConnectionError:
            request.abandoned.set()

    def _respond(self, request, reply):
        while reply.hang:
            self._pause(0.05)
        if reply.body is not None:
            self._send(reply.body)
        elif reply.status != 200:
            self._send({"error": {"message": reply.text, "type": "api_error", "param": None, "code": None}})
        elif request.body.get("stream"):
            self._stream(request, reply)
        else:
            getattr(self, f"_{request.route}")(request, reply)

    def _chat(self, request, reply):
        message = {"role": "assistant", "content": None if reply.refusal else reply.text, "refusal": reply.refusal}
        if reply.reasoning:
            message["reasoning_content"] = reply.reasoning
        self._send(_completion(request, "chat.completion", message=message, finish_reason=reply.finish_reason))

    def _stream(self, request, reply):
        self._begin("text/event-stream")
        self.wfile.write(b": keep-alive\n\n")
        deltas = [{"role": "assistant", "content": ""}]
        deltas += [{"content": None, "reasoning_content": reply.reasoning}] if reply.reasoning else []
        deltas += [{"refusal": reply.refusal}] if reply.refusal else []
        chunks = reply.chunks or [reply.text[start : start + 3] for start in range(0, len(reply.text), 3)]
        for delta in deltas + [{"content": chunk} for chunk in chunks]:
            self._pause(reply.delay)
            self._event(_completion(request, "chat.completion.chunk", delta=delta, finish_reason=None))
        if not reply.drop:
            last = _completion(request, "chat.completion.chunk", delta={}, finish_reason=reply.finish_reason)
            self._event(last)
            self._event(last | {"choices": [], "usage": {"prompt_tokens": 1, "completion_tokens": len(chunks)}})
            self.wfile.write(b"data: [DONE]\n\n")

    def _embeddings(self, request, reply):
        texts = request.body["input"]
        rows = [{"object": "embedding", "index": i, "embedding": vector(text)} for i, text in enumerate(texts)]
        self._send({"object": "list", "model": request.body["model"], "data": rows[::-1]})

    def _transcriptions(self, request, reply):
        segment = {"id": 0, "text": reply.text, "avg_logprob": reply.logprob, "no_speech_prob": 0.01}
        self._send({"text": reply.text} | ({"segments": [segment]} if request.format == "verbose_json" else {}))

    def _speech(self, request, reply):
        """A quarter-second tone. As in a streamed WAV, the header does not know the length."""
        wav = bytearray(to_wav(0.3 * np.sin(np.arange(6000) * 0.1), 24_000))
        wav[4:8] = wav[40:44] = b"\xff" * 4
        self._send(bytes(wav), "audio/wav")

    def _begin(self, content_type, length=None):
        self.send_response(self.reply.status)
        known = {"Content-Type": content_type} | ({} if length is None else {"Content-Length": str(length)})
        for name, value in (known | self.reply.headers).items():
            self.send_header(name, value)
        self.end_headers()

    def _send(self, body, content_type="application/json"):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self._begin(content_type, len(data))
        for piece in [bytes([byte]) for byte in data] if self.reply.delay else [data]:
            self._pause(self.reply.delay)
            self.wfile.write(piece)

    def _event(self, data):
        self.wfile.write(f"data: {json.dumps(data, ensure_ascii=False)}\n\n".encode())

    def _pause(self, seconds):
        """The socket turns readable only when the client closes it."""
        if select.select([self.connection], [], [], seconds)[0] or self.server.owner.closing.is_set():
            raise ConnectionAbortedError


def _completion(request, kind, **choice):
    common = {"id": "chatcmpl-1", "object": kind, "created": 1, "model": request.body["model"]}
    return common | {"choices": [{"index": 0, **choice}]}


def _parse(content_type, raw):
    if not content_type.startswith("multipart/"):
        return json.loads(raw)
    form = BytesParser(policy=HTTP).parsebytes(f"Content-Type: {content_type}\r\n\r\n".encode() + raw)
    fields = {
        part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
        for part in form.iter_parts()
    }
    return {name: value if name == "file" else value.decode() for name, value in fields.items()}
