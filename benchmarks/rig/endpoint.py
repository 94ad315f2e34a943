"""An OpenAI-compatible endpoint with fixed delays, in a process of its own.

Recognition takes 300 ms. The first token takes 400 ms, and the rest come at 50 a second, two characters each. The first
audio takes 300 ms, and the rest comes at four times real time. Each delay counts from the arrival of the request.
"""

import argparse
import asyncio
import io
import json
import sys
import time
import wave
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass, field

import numpy as np

from benchmarks.rig import scenes
from benchmarks.rig.recogniser import Recogniser
from benchmarks.rig.server import LOOPBACK, Service, clean_environment, get, running
from providers.sound import audio

RECOGNITION_SECONDS = 0.3
FIRST_TOKEN_SECONDS = 0.4
TOKEN_SECONDS = 0.02
TOKEN_CHARACTERS = 2
FIRST_AUDIO_SECONDS = 0.3
VOICE_RATE = 24_000
CHUNK_SECONDS = 0.2
TIMES_REAL_TIME = 4
SECONDS_A_CHARACTER = 0.18
WAV_HEADER_BYTES = 44
NOTHING_TO_KEEP = json.dumps({"memories": [], "stories": [], "summary": [], "answers": []})

Answer = tuple[str, Iterable[tuple[float, bytes]]]
"""A content type, and chunks with the second at which each is due."""


@dataclass
class Requests:
    recognitions: int = 0
    syntheses: int = 0
    prompts: list[tuple[str, str]] = field(default_factory=list)
    """The system prompt and her words, for each reply asked for."""


@dataclass(frozen=True)
class Endpoint(Service):
    @property
    def url(self) -> str:
        return f"http://{self.host}/v1"

    @property
    def settings(self) -> dict[str, str]:
        """For Weilu. Embeddings stay local, as they are by default."""
        return {"WEILU_LLM_BASE_URL": self.url} | {f"WEILU_{job}_MODEL": "fixed" for job in ("LLM", "STT", "TTS")}

    def take_requests(self) -> Requests:
        """Those since the last time."""
        return Requests(**json.loads(get(self.host, "/requests") or b""))


@contextmanager
def started() -> Iterator[Endpoint]:
    with running([sys.executable, "-m", "benchmarks.rig.endpoint"], clean_environment()) as service:
        yield Endpoint(service.host, service.process, service.start_seconds)


class Providers:
    def __init__(self) -> None:
        self._recogniser = Recogniser(scenes.CLAUSES)
        self._voice = scenes.spoken(scenes.REPLY, VOICE_RATE)
        self._requests = Requests()

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                request, *lines = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").lower().splitlines()
                headers = dict(line.split(": ", 1) for line in lines if ": " in line)
                body = await reader.readexactly(int(headers.get("content-length", 0)))
                arrived = time.monotonic()
                kind, chunks = self._answer(request.split()[1], body)
                head = f"HTTP/1.1 200 OK\r\nContent-Type: {kind}\r\nTransfer-Encoding: chunked\r\n\r\n".encode()
                for due, chunk in chunks:
                    await asyncio.sleep(arrived + due - time.monotonic())
                    writer.write(b"%b%x\r\n%b\r\n" % (head, len(chunk), chunk))
                    await writer.drain()
                    head = b""
                writer.write(b"0\r\n\r\n")

    def _answer(self, path: str, body: bytes) -> Answer:
        match path:
            case "/v1/audio/transcriptions":
                return self._transcribe(body)
            case "/v1/chat/completions":
                return self._chat(body)
            case "/v1/audio/speech":
                return self._speak(body)
            case "/requests":
                taken, self._requests = self._requests, Requests()
                return _json(0, asdict(taken))
        return _json(0, {})

    def _transcribe(self, form: bytes) -> Answer:
        self._requests.recognitions += 1
        with wave.open(io.BytesIO(form[form.index(b"RIFF") :])) as wav:
            samples = np.frombuffer(wav.readframes(wav.getnframes()), "<i2").astype(np.float32) / np.float32(32768)
        return _json(RECOGNITION_SECONDS, {"text": self._recogniser.transcribe(samples)})

    def _chat(self, body: bytes) -> Answer:
        request = json.loads(body)
        common = {"id": "fixed", "created": 0, "model": request["model"]}
        if not request.get("stream"):
            choice = {"index": 0, "message": {"role": "assistant", "content": NOTHING_TO_KEEP}, "finish_reason": "stop"}
            return _json(FIRST_TOKEN_SECONDS, {**common, "object": "chat.completion", "choices": [choice]})

        def event(token: str) -> bytes:
            choice = {"index": 0, "delta": {"content": token}, "finish_reason": None if token else "stop"}
            return (
                f"data: {json.dumps({**common, 'object': 'chat.completion.chunk', 'choices': [choice]})}\n\n".encode()
            )

        self._requests.prompts.append((request["messages"][0]["content"], request["messages"][-1]["content"]))
        events = [
            event(scenes.REPLY[at : at + TOKEN_CHARACTERS]) for at in range(0, len(scenes.REPLY), TOKEN_CHARACTERS)
        ]
        events.append(event("") + b"data: [DONE]\n\n")
        return "text/event-stream", [(FIRST_TOKEN_SECONDS + n * TOKEN_SECONDS, data) for n, data in enumerate(events)]

    def _speak(self, body: bytes) -> Answer:
        """Always the same speech, for as long as the text would take."""
        self._requests.syntheses += 1
        request = json.loads(body)
        length = round(len(request["input"]) * SECONDS_A_CHARACTER * VOICE_RATE)
        wav, size = audio.to_wav(np.resize(self._voice, length), VOICE_RATE), 2 * round(CHUNK_SECONDS * VOICE_RATE)
        chunks = [wav[at : at + size] for at in range(WAV_HEADER_BYTES, len(wav), size)]
        kind = "pcm" if request.get("response_format") == "pcm" else "wav"
        if kind == "wav":
            chunks[0] = wav[:WAV_HEADER_BYTES] + chunks[0]
        step = CHUNK_SECONDS / TIMES_REAL_TIME
        return f"audio/{kind}", [(FIRST_AUDIO_SECONDS + n * step, chunk) for n, chunk in enumerate(chunks)]


def _json(due: float, content: object) -> Answer:
    return "application/json", [(due, json.dumps(content).encode())]


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, required=True)
    server = await asyncio.start_server(Providers().serve, LOOPBACK, parser.parse_args().port, backlog=1024)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())
