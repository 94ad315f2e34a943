"""Transcription and speech from an endpoint."""

import asyncio
import math
from collections.abc import AsyncGenerator, Callable, Sequence
from typing import Any

import numpy as np
import openai
from pydantic import BaseModel

from providers.ports import SAMPLE_RATE, Dialect, Recognition, Samples, Speech
from providers.remote import connection
from providers.remote.billing import billed
from providers.remote.settings import Endpoint
from providers.sound import audio as audio_files
from providers.sound import hearing
from providers.sound.windows import levelled

WINDOW_SECONDS = 20
WAV_BYTES_A_SECOND = 2 * SAMPLE_RATE


class _Segment(BaseModel):
    avg_logprob: float | None = None
    no_speech_prob: float | None = None


class _Transcription(BaseModel):
    text: str
    segments: list[_Segment] | None = None
    usage: Any = None


class RemoteRecogniser:
    """Sends only the stretches that hold speech, and checks what returns as it would a local model's words."""

    def __init__(self, endpoint: Endpoint, dialect: Dialect) -> None:
        self.id = f"remote/{endpoint.model}"
        self._endpoint = endpoint
        # ISO 639-1 has no code for Cantonese or the other dialects, so the model is left to tell.
        self._language = {"english": "en", "mandarin": "zh", "sichuanese": "zh"}.get(dialect)
        self._format = "verbose_json"

    def transcribe(self, audio: Samples, hints: Sequence[str] = ()) -> Recognition:
        names = hearing.names(hints)
        return hearing.transcribe(audio, lambda window: connection.wait_for(self._hear(names, window)), WINDOW_SECONDS)

    async def recognise(self, piece: Samples, hints: Sequence[str] = ()) -> Recognition:
        return hearing.accepted(await self._hear(hearing.names(hints), levelled(piece)))

    async def _hear(self, names: list[str], window: Samples) -> hearing.Heard:
        file = audio_files.to_wav(window, SAMPLE_RATE)
        prompt = ", ".join(names)
        heard = await self._request(file, prompt)
        return await self._request(file, "") if hearing.echoes(heard.text, prompt) else heard

    async def _request(self, file: bytes, prompt: str) -> hearing.Heard:
        """Only the verbose format carries a confidence, and not every model has it."""
        form = self._format
        try:
            return await self._request_as(form, file, prompt)
        except connection.Rejected:
            if form == "json":
                raise
        heard = await self._request_as("json", file, prompt)
        self._format = "json"
        return heard

    async def _request_as(self, form: Any, file: bytes, prompt: str) -> hearing.Heard:
        async def ask(client: openai.AsyncOpenAI) -> _Transcription:
            with billed(self._endpoint, known={"seconds": math.ceil(len(file) / WAV_BYTES_A_SECOND)}) as bill:
                async with client.audio.transcriptions.with_streaming_response.create(
                    model=self._endpoint.model,
                    file=("speech.wav", file, "audio/wav"),
                    language=self._language or openai.omit,
                    prompt=prompt or openai.omit,
                    response_format=form,
                    extra_body=self._endpoint.extra_body,
                ) as response:
                    answer = _Transcription.model_validate_json(await response.read())
                bill.read(answer.usage)
                return answer

        answer = await asyncio.wrap_future(connection.start(self._endpoint, ask, seconds=self._endpoint.timeout))
        segments = answer.segments or []
        scores = [min(0.0, segment.avg_logprob) for segment in segments if segment.avg_logprob is not None]
        return hearing.Heard(
            answer.text,
            confidence=math.exp(min(scores)) if scores else None,
            no_speech=min((segment.no_speech_prob or 0.0 for segment in segments), default=0.0),
        )


class RemoteSynthesiser:
    def __init__(self, endpoint: Endpoint) -> None:
        self.id = f"remote/{endpoint.model}/{endpoint.voice}"
        self._endpoint = endpoint

    def speak(self, text: str, speed: float = 1.0) -> Speech:
        async def whole() -> list[Speech]:
            return [chunk async for chunk in self.stream(text, speed)]

        if not (chunks := connection.wait_for(whole())):
            return Speech(np.zeros(0, np.float32), SAMPLE_RATE)
        return Speech(np.concatenate([chunk.samples for chunk in chunks]), chunks[0].rate)

    def stream(self, text: str, speed: float = 1.0) -> AsyncGenerator[Speech, None]:
        async def ask(client: openai.AsyncOpenAI, deliver: Callable[[Speech], None]) -> None:
            if not any(char.isalnum() for char in text):
                return
            # WAV streams as raw PCM does and states its own rate, which differs from one endpoint to the next.
            with billed(self._endpoint, known={"characters": len(text)}):
                async with client.audio.speech.with_streaming_response.create(
                    model=self._endpoint.model,
                    voice=self._endpoint.voice,
                    input=text,
                    response_format="wav",
                    speed=openai.omit if speed == 1 else round(speed, 2),
                    extra_body=self._endpoint.extra_body,
                ) as response:
                    async for speech in audio_files.decode_stream(response.iter_bytes()):
                        deliver(speech)

        return connection.stream(self._endpoint, ask, seconds=self._endpoint.timeout)
