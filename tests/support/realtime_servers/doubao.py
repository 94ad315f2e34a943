"""Doubao's two protocols. The binary frames are built and read here without the code under test."""

import base64
import gzip
import json
import struct
from copy import deepcopy
from uuid import UUID

from tests.support.realtime_servers.peer import APP_ID, KEY, JsonPeer, Peer


def sized(data):
    return struct.pack(">I", len(data)) + data


def frame(event, payload, *, session=b"", audio=False, zipped=False, sequence=None):
    flags = (0xB0 if audio else 0x90) | 0b0100 | (sequence is not None)
    header = bytes([0x11, flags, (0 if audio else 0x10) | zipped, 0])
    numbers = b"".join(struct.pack(">I", number) for number in (sequence, event) if number is not None)
    identity = b"" if session is None else sized(session)
    return header + numbers + identity + sized(gzip.compress(payload) if zipped else payload)


def pause_of(asr):
    assert asr["extra"]["enable_custom_vad"] is True
    assert 500 <= asr["extra"]["end_smooth_window_ms"] <= 50_000
    return asr["extra"]["end_smooth_window_ms"]


class Doubao(Peer):
    MAY_FOLLOW = {None: {1}, 1: {100}, 100: {200, 201, 501, 513, 102}, 102: {2}, 2: set()}

    def greet(self, headers):
        assert headers["X-Api-Resource-Id"] == "volc.speech.dialog" and headers["X-Api-App-Key"] == "PlgvMymc7f3tQnJ6"
        credentials = [headers.get(name) for name in ("X-Api-App-ID", "X-Api-Access-Key", "X-Api-Key")]
        assert credentials in ([APP_ID, KEY, None], [None, None, KEY])
        self.stage, self.session = None, b""

    def take(self, message):
        (event,), rest = struct.unpack(">I", message[4:8]), message[8:]
        assert event in self.MAY_FOLLOW[self.stage], f"{event} after {self.stage}"
        assert message[:4].hex() == ("11240000" if event == 200 else "11141000")
        if event >= 100:
            self.session = self.session or str(UUID(rest[4:40].decode())).encode()
            assert rest[:40] == sized(self.session)
            rest = rest[40:]
        assert rest == sized(rest[4:])
        if event == 200:
            self.keep(rest[4:])
            return
        fields = json.loads(rest[4:])
        self.seen.append(event)
        if event == 100:
            self.configure(fields)
        elif event == 201:
            assert fields["tts"] == self.voice and set(fields) == {"tts", "dialog"}, "it replaces both in full"
            self.updates.append(fields["dialog"]["system_role"])
            if self.on_update == "accept":
                self.emit(251)
        elif event == 501:
            self.typed.append(fields["content"])
        elif event == 513:
            assert 0 <= fields["audio_end_ms"] <= self.made.get(fields["item_id"], 0)
            self.truncated.append((fields["item_id"], fields["audio_end_ms"]))
        else:
            assert fields == {}
        self.left = event == 2
        if event in self.MAY_FOLLOW:
            self.stage = event
            self.emit(event + 50 - (event == 1))

    def configure(self, fields):
        dialog, self.voice = fields["dialog"], deepcopy(fields["tts"])
        self.speed = 1 + fields["tts"]["audio_config"].pop("speech_rate") / 100
        assert fields["tts"]["audio_config"] == {"channel": 1, "format": "pcm_s16le", "sample_rate": 24_000}
        assert dialog["extra"]["input_mod"] == "keep_alive" and dialog["extra"]["enable_conversation_truncate"]
        assert "dialog_id" not in dialog
        self.pause_ms = pause_of(fields["asr"])
        self.instructions = dialog[
            {"1.2.1.1": "system_role", "2.2.0.0": "character_manifest"}[dialog["extra"]["model"]]
        ]

    def emit(self, event, **fields):
        self.send(frame(event, json.dumps(fields).encode(), session=self.session, zipped=event == 451))

    def notices(self):
        self.emit(450, question_id=(turn := f"question_{next(self._numbers)}"))
        return turn

    def transcribes(self, turn, text):
        self.emit(451, results=[{"text": "嗯", "is_interim": True}])
        if text is not None:
            self.emit(451, results=[{"text": text, "is_interim": False}])
        self.emit(459)

    def begins(self, reply):
        self.emit(350, tts_type="default", text="", reply_id=reply)

    def writes(self, reply, text):
        self.emit(550, content=text, reply_id=reply)

    def speaks(self, reply, pcm):
        self.send(frame(352, pcm, session=self.session, audio=True))

    def ends(self, reply):
        for event in (559, 351, 359):
            self.emit(event, reply_id=reply)

    def fails(self):
        payload = json.dumps({"error": f"我的秘密 {KEY}"}).encode()
        self.send(bytes.fromhex("11f01000") + struct.pack(">I", 55000001) + sized(payload))


class Doubao3(JsonPeer):
    def greet(self, headers):
        assert headers["X-Api-Key"] == KEY
        self.muted = False

    def check(self, event):
        assert (event["type"] == "session.create") == (self.instructions is None) and not self.left
        match event["type"]:
            case "session.create":
                audio = event["session"]["audio"]
                assert audio["input"]["format"] == {"type": "pcm", "rate": 16_000}
                assert audio["output"]["format"] == {"type": "pcm_s16le", "rate": 24_000} and audio["output"]["voice"]
                assert event["session"]["model"] and "id" not in event["session"]
                self.speed = 1 + audio["output"]["speed"] / 100
                self.pause_ms = pause_of(event["extension"]["asr"])
                self.instructions = event["session"]["instructions"]
                self.emit("session.created", session={"id": "dialog"})
            case "input_audio_mute.commit" | "input_audio_unmute.commit":
                assert self.muted == ("unmute" in event["type"])
                self.muted = not self.muted
            case "input_audio_buffer.append":
                assert not self.muted
            case "response.cancel":
                self.cancels += 1
                self.emit("response.canceled")
            case "session.close":
                self.left = True
                self.emit("session.closed")
            case other:
                assert other == "input_audio_buffer.commit"

    def notices(self):
        turn = f"item_{next(self._numbers)}"
        self.emit("conversation.item.input_audio_transcription.started", item_id=turn)
        return turn

    def transcribes(self, turn, text):
        kind = "conversation.item.input_audio_transcription"
        self.emit(f"{kind}.delta", item_id=turn, delta="嗯")
        self.emit(f"{kind}.failed" if text is None else f"{kind}.completed", item_id=turn, text=text)

    def begins(self, reply):
        self.emit("response.output_audio.started", response_id=reply, tts_type="default")

    def writes(self, reply, text):
        self.emit("response.output_text.delta", response_id=reply, delta=text)

    def speaks(self, reply, pcm):
        self.emit("response.output_audio.delta", delta=base64.b64encode(pcm).decode())

    def ends(self, reply):
        self.emit("response.output_text.done", response_id=reply, text="the whole text again")
        self.emit("response.output_audio.done", response_id=reply)
        self.emit("response.done")

    def fails(self):
        self.emit("error", error={"code": "55000001", "message": f"我的秘密 {KEY}"})
