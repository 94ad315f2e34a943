"""Doubao 3.0 (Seeduplex). Its JSON events borrow OpenAI's names, but not their meanings."""

from collections.abc import Callable, Iterator
from uuid import uuid4

from providers.realtime import doubao
from providers.realtime.port import REPLY_RATE, Event, Opening, ReplyText, SpeechStarted
from providers.realtime.settings import Vendor
from providers.realtime.wire import Fields, JsonWire, nested, parsed, refusal, string


class Doubao3(JsonWire):
    pause_range_ms = doubao.PAUSE_RANGE_MS

    def __init__(self, vendor: Vendor, opening: Opening, send: Callable[[str | bytes], None]) -> None:
        super().__init__(vendor, opening, send)
        self._muted = False
        self._turn = self._reply = self._written = ""

    def headers(self) -> dict[str, str]:
        return {"X-Api-Key": self.vendor.api_key} | ({"X-Api-App-Id": self.vendor.app_id} if self.vendor.app_id else {})

    def begin(self) -> None:
        audio = {
            "input": {"format": {"type": "pcm", "rate": self.input_rate}},
            "output": {
                "format": {"type": "pcm_s16le", "rate": REPLY_RATE},
                "voice": self.vendor.voice,
                "speed": doubao.speech_rate(self.opening.speed),
            },
        }
        session = {"model": self.vendor.model, "instructions": self.opening.instructions, "audio": audio}
        self.emit("session.create", session=session, extension={"asr": doubao.pause(self.pause_ms)})

    def audio(self, packet: bytes) -> None:
        if self._muted:
            self._muted = False
            self.emit("input_audio_unmute.commit")
        super().audio(packet)

    def rest(self) -> None:
        if not self._muted:
            self._muted = True
            self.emit("input_audio_mute.commit")

    def end_turn(self) -> None:
        self.emit("input_audio_buffer.commit")

    def interrupt(self, reply: str, played_ms: int) -> None:
        if reply == self.under_way:
            self.under_way = ""
            self.emit("response.cancel")

    def finish(self) -> None:
        self.emit("session.close")

    def read(self, message: str | bytes) -> Iterator[Event]:
        event = parsed(message)
        match string(event, "type"):
            case "session.created":
                self.ready = True
            case "session.closed":
                self.finished = True
            case "error":
                raise refusal(nested(event, "error").get("code") or event.get("status_code"))
            case "conversation.item.input_audio_transcription.started":
                self._turn = string(event, "item_id") or str(uuid4())
                yield SpeechStarted()
            case "conversation.item.input_audio_transcription.completed":
                yield from self._ended(event, string(event, "transcript") or string(event, "text"))
            case "conversation.item.input_audio_transcription.failed":
                yield from self._ended(event, None)
            case "response.output_text.delta":
                yield from self._begun(event)
                self._written = self._reply
                yield ReplyText(self._reply, string(event, "delta"))
            case "response.output_text.done":
                yield from self._begun(event)
                if self._written != self._reply:
                    yield ReplyText(self._reply, string(event, "text"))
            case "response.output_audio.started":
                yield from self._begun(event)
            case "response.output_audio.delta":
                yield from self.audio_delta(string(event, "response_id") or self._reply, event)
            case "response.done":
                self.bill(nested(event, "response").get("usage") or event.get("usage"))
            case "response.output_audio.done":
                yield from self.done(string(event, "response_id") or self._reply)

    def _ended(self, event: Fields, text: str | None) -> Iterator[Event]:
        turn = string(event, "item_id")
        if turn == self._turn or turn not in self.committed:
            turn, self._turn = self._turn or turn or str(uuid4()), ""
        return self.transcript(turn, text)

    def _begun(self, event: Fields) -> Iterator[Event]:
        """No event is sure to mark the end of her turn before a new reply does."""
        if (reply := string(event, "response_id")) and reply != self._reply:
            self._reply = self.under_way = reply
            if self._turn:
                yield from self.commit(self._turn)
