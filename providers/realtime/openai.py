"""OpenAI Realtime, and Qwen-Omni, which keeps the names and the flat session of OpenAI's beta."""

from abc import abstractmethod
from collections.abc import Iterator
from urllib.parse import urlencode

from providers.realtime.port import REPLY_RATE, Event, ReplyText, SpeechStarted, Updated
from providers.realtime.wire import Fields, JsonWire, nested, parsed, refusal, string


class _Family(JsonWire):
    _voiced_item = ""
    _updates: tuple[str, ...] = ()
    """The ids of those not yet answered."""

    @abstractmethod
    def _session(self) -> Fields: ...

    @property
    def url(self) -> str:
        return f"{self.vendor.url}?{urlencode({'model': self.vendor.model})}"

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.vendor.api_key}"}

    def begin(self) -> None:
        """The server speaks first."""

    def interrupt(self, reply: str, played_ms: int) -> None:
        if reply == self.under_way:
            self.under_way = ""
            self.emit("response.cancel")

    def read(self, message: str | bytes) -> Iterator[Event]:
        event = parsed(message)
        match string(event, "type"):
            case "session.created":
                self.emit("session.update", session=self._session())
            case "session.updated":
                self.ready = True
                yield from self._answer_update(accepted=True)
            case "error":
                # A cancel that crosses the reply's end is refused, and the session goes on.
                error = nested(event, "error")
                if not (self.ready and error.get("type") == "invalid_request_error"):
                    raise refusal(error.get("code") or error.get("type"))
                if error.get("event_id") in self._updates:
                    yield from self._answer_update(accepted=False)
            case "input_audio_buffer.speech_started":
                yield SpeechStarted()
            case "input_audio_buffer.committed":
                yield from self.commit(string(event, "item_id"))
            case "conversation.item.input_audio_transcription.completed":
                yield from self.transcript(string(event, "item_id"), string(event, "transcript"))
            case "conversation.item.input_audio_transcription.failed":
                yield from self.transcript(string(event, "item_id"), None)
            case "response.created":
                self.under_way = string(nested(event, "response"), "id")
            case "response.output_audio_transcript.delta" | "response.audio_transcript.delta":
                yield ReplyText(string(event, "response_id"), string(event, "delta"))
            case "response.output_audio.delta" | "response.audio.delta":
                self._voiced_item = string(event, "item_id")
                yield from self.audio_delta(string(event, "response_id"), event)
            case "response.done":
                response = nested(event, "response")
                self.bill(response.get("usage"))
                if response.get("status") == "failed":
                    raise refusal(nested(nested(response, "status_details"), "error").get("code"))
                yield from self.done(string(response, "id"))

    def _answer_update(self, *, accepted: bool) -> Iterator[Event]:
        if self._updates:
            self._updates = self._updates[1:]
            yield Updated(accepted)


class OpenAI(_Family):
    input_rate = 24_000
    pause_range_ms = (200, 10_000)

    def text(self, text: str) -> bool:
        if self.under_way:
            self.interrupt(self.under_way, 0)
        item = {"type": "message", "role": "user", "content": [{"type": "input_text", "text": text}]}
        self.emit("conversation.item.create", item=item)
        self.emit("response.create")
        return True

    def update(self, instructions: str) -> bool:
        """Nothing else is sent again: a voice is refused once it has spoken."""
        self._updates += (self.emit("session.update", session={"type": "realtime", "instructions": instructions}),)
        return True

    def interrupt(self, reply: str, played_ms: int) -> None:
        super().interrupt(reply, played_ms)
        if made_ms := self.voiced_ms(reply):
            heard_ms = min(played_ms, made_ms)
            self.emit("conversation.item.truncate", item_id=self._voiced_item, content_index=0, audio_end_ms=heard_ms)

    def _session(self) -> Fields:
        language, transcriber = self.opening.language[:2], self.vendor.transcriber
        older = transcriber.startswith(("whisper", "gpt-4o"))
        heard = {
            "format": {"type": "audio/pcm", "rate": self.input_rate},
            "transcription": {"model": transcriber, **({"language": language} if older else {"languages": [language]})},
            "turn_detection": {"type": "server_vad", "silence_duration_ms": self.pause_ms},
        }
        spoken = {
            "format": {"type": "audio/pcm", "rate": REPLY_RATE},
            "voice": self.vendor.voice,
            "speed": min(max(self.opening.speed, 0.25), 1.5),
        }
        return {
            "type": "realtime",
            "instructions": self.opening.instructions,
            "output_modalities": ["audio"],
            "audio": {"input": heard, "output": spoken},
        }


class Qwen(_Family):
    pause_range_ms = (200, 6000)

    def _session(self) -> Fields:
        """What is not chosen is null, as the vendor's SDK sends it."""
        return {
            "modalities": ["text", "audio"],
            "instructions": self.opening.instructions,
            "voice": self.vendor.voice or None,
            "input_audio_format": "pcm16",
            "output_audio_format": "pcm16",
            "input_audio_transcription": {"model": self.vendor.transcriber or None},
            "turn_detection": {
                "type": "server_vad",
                "threshold": 0.2,
                "prefix_padding_ms": 300,
                "silence_duration_ms": self.pause_ms,
            },
        }
