"""Pipecat's cascade, tuned for the least delay at a given patience. It runs in an environment of its own.

What was chosen, and why:
- Its voice detector stops after 0.2 s, the value that Pipecat recommends, so that recognition runs inside the wait.
  SpeechTimeoutUserTurnStopStrategy waits the rest. Smart Turn is left out: it answers before the patience is over.
- Speech goes by sentence. By token, each would be a request of its own to an endpoint that takes whole texts.
- The voice service passes on the endpoint's first 200 ms at once, where its default would wait for half a second.
  The transport sends 40 ms chunks. Smaller ones start no sooner, and cost it enough CPU to leave gaps.
- Raw PCM goes both ways, with no RTVI, metrics, tracing or debug log. Sentences are split by sentencex and the
  detector's weights are in the wheel, so nothing is downloaded, and only the given endpoint is called.
- EagerUserTurnStrategies needs a recogniser that predicts the end of a turn, such as Deepgram Flux, and does nothing
  with an OpenAI-compatible one. So /speculative adds what configuration cannot: a strategy of ours that starts
  Pipecat's own speculation on each transcript. Pipecat holds a speculative reply before synthesis, not after it.
"""

import argparse
import json
import sys
from typing import Any

import uvicorn
from fastapi import FastAPI, WebSocket
from loguru import logger
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.audio.vad.vad_analyzer import VADParams
from pipecat.frames.frames import (
    Frame,
    InputAudioRawFrame,
    InterruptionFrame,
    OutputAudioRawFrame,
    TranscriptionFrame,
    VADUserStartedSpeakingFrame,
)
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair, LLMUserAggregatorParams
from pipecat.serializers.base_serializer import FrameSerializer
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.openai.stt import OpenAISTTService
from pipecat.services.openai.tts import OpenAITTSService
from pipecat.transcriptions.language import Language
from pipecat.transports.websocket.fastapi import FastAPIWebsocketParams, FastAPIWebsocketTransport
from pipecat.turns.types import UserTurnSpeculation
from pipecat.turns.user_start import VADUserTurnStartStrategy
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.workers.runner import WorkerRunner

IN_RATE, OUT_RATE = 16_000, 24_000
STOP_SECONDS = 0.192
"""0.2 s, in the detector's whole frames."""


class RawAudio(FrameSerializer):  # type: ignore[misc]
    async def serialize(self, frame: Frame) -> str | bytes | None:
        if isinstance(frame, InterruptionFrame):
            return json.dumps({"type": "cut"})
        return frame.audio if isinstance(frame, OutputAudioRawFrame) else None

    async def deserialize(self, data: str | bytes) -> Frame | None:
        return InputAudioRawFrame(data, IN_RATE, 1) if isinstance(data, bytes) else None


class PromptVoice(OpenAITTSService):  # type: ignore[misc]
    chunk_size = 2 * OUT_RATE // 5


class Speculative(SpeechTimeoutUserTurnStopStrategy):  # type: ignore[misc]
    _speculating = False

    async def process_frame(self, frame: Frame) -> None:
        if isinstance(frame, VADUserStartedSpeakingFrame) and self._speculating:
            self._speculating = False
            await self.cancel_user_turn_speculation()
        elif isinstance(frame, TranscriptionFrame) and frame.finalized:
            self._speculating = True
            await self.start_user_turn_speculation(UserTurnSpeculation(self._text + frame.text))
        await super().process_frame(frame)

    async def report_user_turn_stopped(self) -> None:
        confirmed, self._speculating = self._speculating, False
        await super().report_user_turn_stopped(confirms_speculation=confirmed)


async def converse(socket: WebSocket, endpoint: str, stop: SpeechTimeoutUserTurnStopStrategy) -> None:
    await socket.accept()
    wire = FastAPIWebsocketParams(audio_in_enabled=True, audio_out_enabled=True, serializer=RawAudio())
    transport = FastAPIWebsocketTransport(socket, wire)
    turns = LLMUserAggregatorParams(
        vad_analyzer=SileroVADAnalyzer(params=VADParams(stop_secs=STOP_SECONDS)),
        user_turn_strategies=UserTurnStrategies(start=[VADUserTurnStartStrategy()], stop=[stop]),
    )
    her, companion = LLMContextAggregatorPair(LLMContext(), user_params=turns)
    service: dict[str, Any] = {"api_key": "none", "base_url": endpoint}
    stages = [
        transport.input(),
        OpenAISTTService(**service, settings=OpenAISTTService.Settings(language=Language.ZH), ttfs_p99_latency=0.6),
        her,
        OpenAILLMService(**service, settings=OpenAILLMService.Settings(system_instruction="陪老人聊天。")),
        PromptVoice(**service, settings=OpenAITTSService.Settings(language=Language.ZH)),
        transport.output(),
        companion,
    ]
    rates = PipelineParams(audio_in_sample_rate=IN_RATE, audio_out_sample_rate=OUT_RATE)
    worker = PipelineWorker(Pipeline(stages), params=rates, enable_rtvi=False, enable_turn_tracking=False)

    async def ready(*_: object) -> None:
        await socket.send_json({"type": "ready"})

    async def gone(*_: object) -> None:
        await worker.cancel()

    worker.add_event_handler("on_pipeline_started", ready)
    transport.add_event_handler("on_client_disconnected", gone)
    runner = WorkerRunner(handle_sigint=False)
    await runner.add_workers(worker)
    await runner.run()


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--endpoint", required=True)
    parser.add_argument("--wait-ms", type=int, required=True)
    parser.add_argument("--port", type=int, required=True)
    options = parser.parse_args()
    logger.remove()
    logger.add(sys.stderr, level="ERROR")

    async def call(socket: WebSocket, variant: str) -> None:
        strategy = Speculative if variant == "speculative" else SpeechTimeoutUserTurnStopStrategy
        await converse(socket, options.endpoint, strategy(user_speech_timeout=options.wait_ms / 1000 - STOP_SECONDS))

    app = FastAPI(telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False})
    app.add_api_route("/healthz", lambda: "ready")
    app.add_api_websocket_route("/{variant}", call)
    uvicorn.run(app, host="127.0.0.1", port=options.port, log_level="error")


if __name__ == "__main__":
    main()
