"""Doubao's end-to-end realtime voice, in its binary protocol."""

import json
from collections.abc import Callable, Iterator
from enum import IntEnum
from uuid import uuid4

from providers.ports import Unreadable
from providers.realtime import frames
from providers.realtime.port import REPLY_RATE, Event, Opening, ReplyText, SpeechStarted, Updated
from providers.realtime.settings import Vendor
from providers.realtime.wire import Fields, Wire, parsed, refusal, string

PUBLISHED_APP_KEY = "PlgvMymc7f3tQnJ6"
"""The same for every customer, and no secret."""
PAUSE_RANGE_MS = (500, 50_000)


class Ours(IntEnum):
    START_CONNECTION = 1
    FINISH_CONNECTION = 2
    START_SESSION = 100
    FINISH_SESSION = 102
    AUDIO = 200
    UPDATE_CONFIG = 201
    TEXT_QUERY = 501
    TRUNCATE = 513


class Theirs(IntEnum):
    CONNECTION_STARTED = 50
    CONNECTION_FAILED = 51
    CONNECTION_FINISHED = 52
    SESSION_STARTED = 150
    SESSION_FINISHED = 152
    SESSION_FAILED = 153
    USAGE = 154
    CONFIG_UPDATED = 251
    SENTENCE_STARTED = 350
    AUDIO = 352
    AUDIO_ENDED = 359
    SPEECH_STARTED = 450
    HYPOTHESIS = 451
    SPEECH_ENDED = 459
    TEXT = 550
    DIALOGUE_FAILED = 599


def pause(milliseconds: int) -> Fields:
    """Without its switch, the window is accepted and ignored."""
    return {"extra": {"enable_custom_vad": True, "end_smooth_window_ms": milliseconds}}


def speech_rate(speed: float) -> int:
    """From -50, which is half speed, to 100, which is double."""
    return min(max(round(100 * (speed - 1)), -50), 100)


class Doubao(Wire):
    pause_range_ms = PAUSE_RANGE_MS

    def __init__(self, vendor: Vendor, opening: Opening, send: Callable[[str | bytes], None]) -> None:
        super().__init__(vendor, opening, send)
        self._session = str(uuid4())
        self._final: str | None = None
        self._speaking = ""
        """The reply that audio belongs to, since audio frames name none."""

    def headers(self) -> dict[str, str]:
        key, app = self.vendor.api_key, self.vendor.app_id
        return {
            **({"X-Api-App-ID": app, "X-Api-Access-Key": key} if app else {"X-Api-Key": key}),
            "X-Api-Resource-Id": "volc.speech.dialog",
            "X-Api-App-Key": PUBLISHED_APP_KEY,
            "X-Api-Connect-Id": str(uuid4()),
        }

    def begin(self) -> None:
        self._emit(Ours.START_CONNECTION, {})

    def audio(self, packet: bytes) -> None:
        self.send(frames.pack(frames.CLIENT_AUDIO, Ours.AUDIO, self._session, packet))

    def text(self, text: str) -> bool:
        self._emit(Ours.TEXT_QUERY, {"content": text})
        return True

    def update(self, instructions: str) -> bool:
        """It replaces the voice and the persona in full, so both are sent again."""
        self._emit(Ours.UPDATE_CONFIG, self._persona(instructions))
        return True

    def interrupt(self, reply: str, played_ms: int) -> None:
        """It has no cancel while it detects turns itself, so the rest of the reply still arrives."""
        self._emit(Ours.TRUNCATE, {"item_id": reply, "audio_end_ms": min(played_ms, self.voiced_ms(reply))})

    def finish(self) -> None:
        self._emit(Ours.FINISH_SESSION, {})

    def read(self, message: str | bytes) -> Iterator[Event]:
        if isinstance(message, str):
            raise Unreadable("it sent text in place of a frame")
        frame = frames.unpack(message)
        if frame.kind == frames.ERROR:
            raise refusal(frame.error_code)
        if frame.event == Theirs.AUDIO:
            yield from self.voice(self._speaking, frame.payload)
        elif frame.kind == frames.SERVER_JSON:
            yield from self._translate(frame.event, parsed(frame.payload or b"{}"))

    def _translate(self, event: int | None, fields: Fields) -> Iterator[Event]:
        match event:
            case Theirs.CONNECTION_STARTED:
                self._emit(
                    Ours.START_SESSION, {"asr": pause(self.pause_ms), **self._persona(self.opening.instructions)}
                )
            case Theirs.SESSION_STARTED:
                self.ready = True
            case Theirs.SESSION_FINISHED:
                self._emit(Ours.FINISH_CONNECTION, {})
            case Theirs.CONNECTION_FINISHED:
                self.finished = True
            case Theirs.CONNECTION_FAILED | Theirs.SESSION_FAILED | Theirs.DIALOGUE_FAILED:
                raise refusal(fields.get("status_code", event))
            case Theirs.USAGE:
                self.bill(fields.get("usage"))
            case Theirs.CONFIG_UPDATED:
                yield Updated(accepted=True)
            case Theirs.SPEECH_STARTED:
                yield SpeechStarted()
            case Theirs.HYPOTHESIS:
                self._final = _final_text(fields)
            case Theirs.SPEECH_ENDED:
                final, self._final = self._final, None
                yield from self.transcript(str(uuid4()), final)
            case Theirs.TEXT:
                yield ReplyText(string(fields, "reply_id"), string(fields, "content"))
            case Theirs.SENTENCE_STARTED:
                self._speaking = string(fields, "reply_id")
            case Theirs.AUDIO_ENDED:
                yield from self.done(string(fields, "reply_id") or self._speaking)

    def _persona(self, instructions: str) -> Fields:
        """No dialog_id: the vendor's own history would bring back what she has since corrected or erased."""
        persona = "character_manifest" if self.vendor.model.startswith("2.") else "system_role"
        extra = {"model": self.vendor.model, "input_mod": "keep_alive", "enable_conversation_truncate": True}
        audio = {"channel": 1, "format": "pcm_s16le", "sample_rate": REPLY_RATE}
        return {
            "tts": {
                "speaker": self.vendor.voice,
                "audio_config": {**audio, "speech_rate": speech_rate(self.opening.speed)},
            },
            "dialog": {persona: instructions, "extra": extra},
        }

    def _emit(self, event: Ours, fields: Fields) -> None:
        session = self._session if event >= Ours.START_SESSION else None
        payload = json.dumps(fields, ensure_ascii=False).encode(errors="ignore")
        self.send(frames.pack(frames.CLIENT_JSON, event, session, payload))


def _final_text(fields: Fields) -> str | None:
    """Each message holds the whole turn so far. None while the vendor may yet change it."""
    results = fields.get("results")
    best = results[0] if isinstance(results, list) and results else None
    return string(best, "text") if isinstance(best, dict) and not best.get("is_interim") else None
