"""Downloads, by real processes and the hub's real client, from a hub on loopback."""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

WEIGHTS = b"w" * 100_000
PRELUDE = """
from dataclasses import replace
from providers import registry
from providers.local import catalogue, store
model = catalogue.Model("tiny", "a tiny model", "makers/tiny", "main", ("deep/weights.bin",), 1)
"""


class Hub(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_HEAD(self):
        if "/resolve/" in self.path:
            self.server.asked.append(self.command)
        self.send_response(self.server.status if "/resolve/" in self.path else 404)
        for name, value in {"X-Repo-Commit": "a" * 40, "ETag": '"b1"', "Content-Length": len(WEIGHTS)}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(WEIGHTS[:50_000])
        if "/resolve/" in self.path:
            self.server.half_way.set()
            self.server.go_on.wait()
        with suppress(ConnectionError):
            self.wfile.write(WEIGHTS[50_000:])


@pytest.fixture
def hub(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.asked, hub.status, hub.half_way, hub.go_on = [], 200, threading.Event(), threading.Event()
        hub.go_on.set()
        hub.models = tmp_path / "models"
        address = f"http://127.0.0.1:{hub.server_port}"
        environment = os.environ | {
            "WEILU_CACHE": str(tmp_path),
            "HF_ENDPOINT": address,
            "HF_HOME": str(tmp_path / "hf"),
        }
        hub.start = lambda code: subprocess.Popen(
            [sys.executable, "-uc", PRELUDE + code],
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        hub.run = lambda code: hub.start(code).communicate(timeout=60)[0]
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        yield hub
        hub.go_on.set()
        hub.shutdown()


def test_a_second_process_waits_and_finishes_what_a_killed_one_began(hub):
    hub.go_on.clear()
    with hub.start("store.require(model)") as first:
        assert hub.half_way.wait(60)
        second = hub.start("store.require(model, print)")
        assert "Waiting for another process" in second.stdout.readline()
        assert not (hub.models / "tiny").exists()
        first.kill()
    hub.go_on.set()
    second.communicate(timeout=60)
    assert (hub.models / "tiny" / "weights.bin").read_bytes() == WEIGHTS
    assert [path.name for path in hub.models.iterdir() if path.is_dir()] == ["tiny"]


def test_a_required_model_that_cannot_be_had_says_what_to_do(hub):
    hub.status = 403
    last_line = hub.run("registry.prepare(print)").splitlines()[-1]
    assert "Unavailable: Could not download the text embedder" in last_line
    assert "HF_ENDPOINT" in last_line


def test_a_failed_conversion_leaves_no_model(hub):
    assert "Could not convert a tiny model" in hub.run("store.require(replace(model, conversion='bert'))")
    assert not any(path.is_dir() for path in hub.models.iterdir())


def test_optional_models_are_not_asked_for_at_every_start_but_are_in_the_end(hub):
    hub.status = 403
    required = "for m in catalogue.EMBEDDER, catalogue.WHISPER: store.folder(m).mkdir(parents=True)\n"
    assert hub.run(required + "registry.prepare(print); registry.prepare(print)").count("Whisper stands in") == 2
    assert hub.asked == ["HEAD"] * 3

    hub.status = 200
    for marker in hub.models.glob("*.unavailable"):
        os.utime(marker, (0, 0))
    assert "stands in" not in hub.run("registry.prepare(print)")
    assert not list(hub.models.glob("*.unavailable"))
