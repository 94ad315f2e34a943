"""`weilu simulate` against servers that misbehave on purpose."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import StringIO

import av
import numpy as np
import pytest
from django.core.management import CommandError, call_command
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from devices.simulator import audio
from providers.sound import opus
from providers.sound.audio import decode, to_wav

SOUND = (0.3 * np.sin(np.arange(3200) * 0.1)).astype(np.float32)
PACKET = opus.Encoder(24_000).packets(SOUND, 16_000)[0]
START, STOP = {"type": "tts", "state": "start"}, {"type": "tts", "state": "stop"}
CAPTION = {"type": "tts", "state": "sentence_start", "text": "好的。"}


@contextmanager
def answering(*steps):
    """Its OTA URL. After her turn it sends each packet and message, and waits at each number."""

    def converse(socket):
        with suppress(ConnectionClosed):
            socket.recv()
            socket.send(json.dumps({"type": "hello", "transport": "websocket", "session_id": "s"}))
            while socket.recv() != audio.DTX:
                pass
            for step in steps:
                if step is None:
                    return
                if isinstance(step, float):
                    time.sleep(step)
                else:
                    socket.send(step if isinstance(step, bytes) else json.dumps(step))
            list(socket)

    class Ota(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response_only(200)
            self.end_headers()
            url = f"ws://127.0.0.1:{sockets.socket.getsockname()[1]}/"
            self.wfile.write(json.dumps({"websocket": {"url": url, "token": "t", "version": 1}}).encode())

    with serve(converse, "127.0.0.1", 0) as sockets, HTTPServer(("127.0.0.1", 0), Ota) as ota:
        threading.Thread(target=sockets.serve_forever).start()
        threading.Thread(target=ota.handle_request, daemon=True).start()
        yield f"http://127.0.0.1:{ota.server_port}/ota/"


@pytest.fixture
def simulate(tmp_path):
    (tmp_path / "turn.wav").write_bytes(to_wav(SOUND, 16_000))

    def run(url, *options, file="turn.wav"):
        output = StringIO()
        identity = tmp_path / "device.json"
        call_command(
            "simulate", tmp_path / file, "--tap", "--url", url, "--identity", identity, *options, stdout=output
        )
        return output.getvalue()

    return run


def test_a_good_reply_passes_and_is_saved(simulate, tmp_path):
    with answering({"type": "stt", "text": "你好"}, START, 0.3, CAPTION, PACKET, PACKET, 0.5, STOP) as url:
        assert "No faults" in simulate(url, "--out", tmp_path / "out", "--gap", "1")
    assert len(decode((tmp_path / "out/reply-1.wav").read_bytes()).samples) == pytest.approx(2880, abs=30)
    assert (tmp_path / "out/captions.txt").read_text() == "Elder: 你好\nWeilu: 好的。\n"


@pytest.mark.parametrize(
    ("complaint", "steps"),
    [
        ("overflow", [START, 0.1, CAPTION, *[PACKET] * 80, STOP]),
        ("gap", [START, 0.2, CAPTION, PACKET, 0.5, PACKET, 0.1, STOP]),
        ("no `tts start` before", [PACKET, START, CAPTION, STOP]),
        ("right behind `tts start`", [START, *[PACKET] * 3, CAPTION, STOP]),
        ("clipped ending: `tts stop`", [START, 0.2, CAPTION, *[PACKET] * 20, STOP]),
        ("clipped ending: the hang-up", [START, 0.2, CAPTION, *[PACKET] * 20, None]),
        ("lacked a field", [{"type": "alert", "message": "?"}, None]),
        ("never ended", [START, 0.1, CAPTION, PACKET]),
        ("No reply", []),
    ],
)
def test_a_bad_server_fails_it(simulate, complaint, steps):
    with answering(*steps) as url, pytest.raises(CommandError, match=complaint) as failure:
        simulate(url, "--wait", "0.8")
    assert failure.value.returncode


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("missing.wav", None, "Cannot read"),
        ("empty.wav", b"", "not audio"),
        ("notes.mp3", b"some notes\n" * 99, "not audio"),
        ("short.wav", to_wav(SOUND[:0], 16_000), "no audio"),
        ("list.ffconcat", b"ffconcat version 1.0\nfile turn.wav\n", "not audio"),
    ],
)
def test_a_bad_file_is_named_before_anything_is_sent(simulate, tmp_path, name, content, complaint):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(CommandError, match=complaint) as failure:
        simulate("not a URL", file=name)
    assert name in str(failure.value)


@pytest.mark.parametrize(("name", "codec"), [("a.m4a", "aac"), ("a.mp3", "mp3"), ("a.webm", "libopus")])
def test_it_reads_what_phones_record(tmp_path, name, codec):
    frame = av.AudioFrame.from_ndarray(np.tile(SOUND, (2, 15)), "fltp", "stereo")
    frame.sample_rate, frame.pts = 48_000, 0
    with av.open(tmp_path / name, "w") as file:
        stream = file.add_stream(codec, 48_000)
        file.mux([*stream.encode(frame), *stream.encode(None)])
    assert len(audio.read(tmp_path / name)) == pytest.approx(16_000, abs=1000)
