"""OpenAI, checked both ways against its SDK's types, and Qwen, against the messages that its SDK builds."""

import base64
from typing import Literal

from openai.types.realtime import RealtimeClientEvent, RealtimeServerEvent
from pydantic import BaseModel, Field, TypeAdapter

from tests.support.realtime_servers.peer import KEY, JsonPeer, Strict

CLIENT_EVENTS, SERVER_EVENTS = TypeAdapter(RealtimeClientEvent), TypeAdapter(RealtimeServerEvent)


def assert_no_extras(value):
    """The SDK's types let unknown fields through, which the service does not."""
    if isinstance(value, BaseModel):
        assert not value.model_extra, value.model_extra
        value = list(vars(value).values())
    if isinstance(value, list):
        for item in value:
            assert_no_extras(item)


class Family(JsonPeer):
    prefix = "response.audio"

    def greet(self, headers):
        assert headers["Authorization"] == f"Bearer {KEY}" and "OpenAI-Beta" not in headers
        assert "?model=" in self.socket.request.path
        self.active = None
        self.emit("session.created", session={"type": "realtime"})

    def check(self, event):
        if event["type"] == "session.update" and self.instructions is not None:
            assert set(event["session"]) == {"type", "instructions"}, "a voice cannot be set once it has spoken"
            self.updates.append(event["session"]["instructions"])
            if self.on_update == "accept":
                self.emit("session.updated", session=event["session"])
            elif self.on_update == "refuse":
                self.emit(
                    "error", error={"type": "invalid_request_error", "message": "", "event_id": event["event_id"]}
                )
        elif event["type"] == "session.update":
            self.configure(event["session"])
            self.emit("session.updated", session=event["session"])
        elif event["type"] == "response.cancel":
            self.cancels += 1
            if self.active:
                self.ends(self.active, "cancelled")
            else:
                self.fails("invalid_request_error")

    def notices(self):
        turn = f"item_{next(self._numbers)}"
        self.emit("input_audio_buffer.speech_started", item_id=turn, audio_start_ms=0)
        return turn

    def commits(self, turn):
        self.emit("input_audio_buffer.speech_stopped", item_id=turn, audio_end_ms=int(self.seconds_heard * 1000))
        self.emit("input_audio_buffer.committed", item_id=turn)

    def hears(self, text):
        self.commits(turn := self.notices())
        self.transcribes(turn, text)

    def transcribes(self, turn, text):
        kind, place = "conversation.item.input_audio_transcription", {"item_id": turn, "content_index": 0}
        if text is None:
            self.emit(f"{kind}.failed", error={"code": "audio_unintelligible"}, **place)
        else:
            self.emit(f"{kind}.completed", transcript=text, usage={"type": "duration", "seconds": 1}, **place)

    def begins(self, reply):
        self.active = reply
        self.emit("response.created", response={"id": reply, "status": "in_progress"})

    def writes(self, reply, text):
        self.emit(f"{self.prefix}_transcript.delta", delta=text, **self.place(reply))

    def speaks(self, reply, pcm):
        self.emit(f"{self.prefix}.delta", delta=base64.b64encode(pcm).decode(), **self.place(reply))

    def ends(self, reply, status="completed"):
        self.active = None
        self.emit("response.done", response={"id": reply, "status": status})

    def fails(self, kind="server_error"):
        self.emit("error", error={"type": kind, "code": KEY, "message": f"我的秘密 {KEY}"})

    def place(self, reply):
        return {"response_id": reply, "item_id": f"item_of_{reply}", "output_index": 0, "content_index": 0}


class OpenAI(Family):
    rate = 24_000
    prefix = "response.output_audio"

    def checked(self, event):
        SERVER_EVENTS.validate_python(event)
        return event

    def check(self, event):
        assert_no_extras(CLIENT_EVENTS.validate_python(event))
        if event["type"] == "conversation.item.truncate":
            reply = event["item_id"].removeprefix("item_of_")
            assert 0 <= event["audio_end_ms"] <= self.made[reply]
            self.truncated.append((reply, event["audio_end_ms"]))
        elif event["type"] == "response.create":
            assert self.seen[-1] == "conversation.item.create" and not self.active
            self.typed.append(self.item["content"][0]["text"])
        self.item = event.get("item")
        super().check(event)

    def configure(self, session):
        heard, spoken = session["audio"]["input"], session["audio"]["output"]
        assert heard["format"] == spoken["format"] == {"type": "audio/pcm", "rate": 24_000}
        assert session["output_modalities"] == ["audio"]
        assert ("language" in heard["transcription"]) != ("languages" in heard["transcription"])
        assert "idle_timeout_ms" not in heard["turn_detection"], "the model would speak into her silence"
        self.speed = spoken["speed"]
        self.pause_ms = heard["turn_detection"]["silence_duration_ms"]
        self.instructions = session["instructions"]


class QwenTurns(Strict):
    type: Literal["server_vad"]
    threshold: float = Field(ge=-1, le=1)
    prefix_padding_ms: int
    silence_duration_ms: int = Field(ge=200, le=6000)


class QwenSession(Strict):
    modalities: list[Literal["text", "audio"]]
    instructions: str
    voice: str | None
    input_audio_format: Literal["pcm16"]
    output_audio_format: Literal["pcm16"]
    input_audio_transcription: dict[Literal["model"], str | None]
    turn_detection: QwenTurns


class Qwen(Family):
    def check(self, event):
        assert event["type"] in ("session.update", "input_audio_buffer.append", "response.cancel")
        assert event["event_id"].startswith("event_")
        super().check(event)

    def configure(self, session):
        self.pause_ms = QwenSession.model_validate(session).turn_detection.silence_duration_ms
        self.instructions = session["instructions"]
