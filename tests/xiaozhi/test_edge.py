"""The edge and its pacing, heard by the simulator's model of the firmware."""

import asyncio
import json
import struct

import numpy as np
import pytest

from companion.voice.line import Caption, Ending, Manner, Mode, Notice, Position, State
from devices.simulator.audio import DTX, packet_seconds
from devices.simulator.speaker import Flaw, Speaker
from devices.xiaozhi import playback
from devices.xiaozhi.edge import XiaozhiEdge
from providers.ports import Speech
from tests.xiaozhi.clock import now, on_a_virtual_clock


def speech(seconds, rate=22_050):
    return Speech(0.3 * np.sin(np.arange(int(seconds * rate), dtype=np.float32) * 0.1), rate)


class Rig:
    """The device on one side of an edge, and a record of what the engine is asked on the other."""

    def __init__(self, version=1, language="en", hello=True, **features):
        self.speaker, self.messages, self.asked, self.closed = Speaker(gap_seconds=1e-6), [], [], False
        self.edge = XiaozhiEdge(self._arrive, version=version, language=language)
        self.edge.begin(self)
        if hello:
            self.send("hello", features=features)

    def __getattr__(self, control):
        return lambda *arguments: self.asked.append((control, *arguments))

    def send(self, kind, **fields):
        self.edge.receive(json.dumps({"type": kind, **fields}))

    def wake(self, mode="auto"):
        self.send("listen", state="detect", text="你好小智")
        self.send("listen", state="start", mode=mode)

    def of(self, kind, key):
        return [message[key] for message in self.messages if message["type"] == kind]

    @property
    def seconds_heard(self):
        return sum(len(asked[1]) for asked in self.asked if asked[0] == "audio") / 16_000

    def _arrive(self, frame):
        if frame is None:
            self.closed = True
        elif isinstance(frame, bytes):
            self.speaker.packet(frame, packet_seconds(frame), now())
        else:
            self.messages.append(message := json.loads(frame))
            if message.get("state") == "sentence_start":
                self.speaker.current.sentences.append((now(), message["text"]))
            elif message["type"] == "tts":
                getattr(self.speaker, message["state"])(now())


@on_a_virtual_clock
async def test_a_long_reply_plays_whole_with_its_captions_in_step():
    rig = Rig()
    reply = rig.edge.speak()
    for number in range(10):
        await reply.add(f"{number}。", speech(1.01))
        await reply.add("", speech(2.0))
        assert (number + 1) * 3.01 - len(rig.speaker.current.packets) * 0.06 < playback.MOST_UNSENT_SECONDS + 0.2
    await reply.finish()
    (heard,) = rig.speaker.replies
    first = heard.arrivals[0]
    assert not rig.speaker.faults
    assert first - heard.started_at == pytest.approx(playback.SPEAKING_GATE_SECONDS)
    assert len(heard.packets) == 502
    assert heard.stopped_at - first == pytest.approx(502 * 0.06 + playback.TAIL_SECONDS)
    early = [first + number * 3.01 - at for number, (at, _) in enumerate(heard.sentences)]
    assert len(early) == 10 and all(0 <= seconds <= playback.LEAD_SECONDS + 0.001 for seconds in early)
    assert reply.position() == Position(10)


@on_a_virtual_clock
async def test_a_late_sentence_neither_holds_back_the_end_of_the_last_nor_overfills_the_queue():
    rig = Rig()
    reply = rig.edge.speak()
    await reply.add("一。", speech(1))
    await asyncio.sleep(6)
    assert len(rig.speaker.current.packets) == 17 and not rig.speaker.faults
    assert reply.position() == Position(0, 1.0)
    await reply.add("二。", speech(8, 16_000))
    await reply.finish()
    assert [fault.flaw for fault in rig.speaker.faults] == [Flaw.GAP]


@on_a_virtual_clock
async def test_an_abort_stops_at_once_and_counts_what_the_device_still_plays():
    rig = Rig()
    reply = rig.edge.speak()
    for caption in ("一。", "二。", "三。"):
        await reply.add(caption, speech(2, 24_000))
    await asyncio.sleep(playback.SPEAKING_GATE_SECONDS + 3.01)
    assert reply.position() == Position(1, pytest.approx(0.505))
    rig.send("abort")
    reply.stop()
    (heard,) = rig.speaker.replies
    assert heard.stopped_at == now() and heard.queued_at_stop <= playback.LEAD_SECONDS
    assert reply.position() == Position(1, pytest.approx((len(heard.packets) * 0.06 - 2) / 2))
    await asyncio.sleep(5)
    assert rig.of("tts", "state") == ["start", "sentence_start", "sentence_start", "stop"]
    assert heard.arrivals[-1] <= heard.stopped_at and rig.asked == [("interrupt",)]


@on_a_virtual_clock
async def test_with_no_voice_each_caption_stays_up_to_be_read():
    rig = Rig()
    reply = rig.edge.speak()
    await reply.add("您慢慢说，我在听呢。", None)
    await reply.add("后来呢？", None)
    await reply.finish()
    (first, _), (second, _) = rig.speaker.replies[0].sentences
    assert second - first > 1 and not rig.speaker.faults


@on_a_virtual_clock
async def test_the_wake_word_is_discarded_and_one_tone_ends_as_the_microphone_opens():
    rig = Rig()
    rig.edge.receive(DTX)
    rig.wake()
    assert rig.asked == [("listen", Mode.AUTO)]
    await asyncio.sleep(2)
    rig.wake()
    await asyncio.sleep(2)
    (tone,) = rig.speaker.replies
    assert len(tone.packets) == 4 and not tone.sentences and not rig.speaker.faults
    assert tone.stopped_at == pytest.approx(rig.speaker.plays_until)


@on_a_virtual_clock
async def test_no_tone_shuts_the_microphone_after_a_tap_a_button_or_words():
    tapped, held, talking = Rig(), Rig(), Rig()
    tapped.send("listen", state="start", mode="auto")
    held.wake("manual")
    talking.wake()
    await asyncio.sleep(0.3)
    talking.edge.tell(State.HEARING)
    await asyncio.sleep(2)
    assert not (tapped.messages or held.messages or talking.messages)


@pytest.mark.parametrize(
    ("version", "header"), [(1, b""), (2, struct.pack(">HHIII", 2, 0, 0, 77, 1)), (3, struct.pack(">BBH", 0, 0, 1))]
)
def test_bad_frames_are_named_once_and_the_call_goes_on(version, header):
    rig = Rig(version)
    rig.send("listen", state="start", mode="manual")
    for frame in (
        "{",
        "[]",
        '{"type": "listen"}',
        '{"type": "iot"}',
        "话" * 30_000,
        header + b"\x03",
        header + b"\x03",
    ):
        rig.edge.receive(frame)
    if header:
        rig.edge.receive(header)
        rig.edge.receive(header[:3])
    for _ in range(50):
        rig.edge.receive(header + DTX)
    rig.send("listen", state="stop")
    rig.edge.receive(header + DTX)
    assert rig.of("error", "code") == ["malformed", "oversized", "corrupt_audio"]
    assert rig.seconds_heard == pytest.approx(3, abs=0.01) and rig.asked[-1] == ("end_turn",)


@pytest.mark.parametrize("frame", [DTX, b"\x03", '{"type": "abort"}'])
def test_a_flood_is_cut_off(frame):
    rig = Rig()
    rig.send("listen", state="start")
    for _ in range(30_000):
        rig.edge.receive(frame)
    assert rig.closed and rig.asked[-1] == ("hang_up", Ending.OVERLOADED) and rig.seconds_heard < 400


@on_a_virtual_clock
async def test_no_call_begins_without_a_hello_that_we_can_serve():
    silent, pcm = Rig(hello=False), Rig(hello=False)
    silent.wake()
    pcm.send("hello", audio_params={"format": "pcm"})
    assert await silent.edge.await_hello() and await pcm.edge.await_hello()
    assert (silent.of("error", "code"), pcm.of("error", "code")) == (["no_hello"], ["unsupported"])
    assert not silent.asked


def test_the_volume_is_set_only_where_offered_and_once_she_has_asked():
    offered, plain = Rig(mcp=True), Rig()
    for loudness in (0, 1, 1, 0):
        offered.edge.tell(Manner(loudness))
        plain.edge.tell(Manner(loudness))
    assert [(request["id"], request["params"]) for request in offered.of("mcp", "payload")] == [
        (1, {"name": "self.audio_speaker.set_volume", "arguments": {"volume": 80}}),
        (2, {"name": "self.audio_speaker.set_volume", "arguments": {"volume": 70}}),
    ]
    assert not plain.messages


def test_captions_and_notices_are_shown_in_her_language():
    rigs = [Rig(language=language) for language in ("en", "zh-Hans", "zh-Hant")]
    for rig in rigs:
        rig.edge.tell(Caption('她说"好"', typed=False))
        rig.edge.tell(Notice.NOT_UNDERSTOOD)
        assert rig.of("stt", "text") == ['她说"好"'] and all(rig.of("alert", "status") + rig.of("alert", "emotion"))
    assert len({rig.of("alert", "message")[0] for rig in rigs}) == 3
