"""Drives her page. For a rare turn of events, a test scripts the socket, the microphone or the browser's voices."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from devices import pairing
from devices.browser.binding import binding
from devices.models import Device
from tests.devices.conftest import managing
from tests.support.factories import ElderFactory

PATIENCE = {"timeout": 60_000}
VOICES = (Path(__file__).parent / "scripted_voices.js").read_text()
SOUND = (Path(__file__).parent / "scripted_sound.js").read_text()
AUDIT = (Path(__file__).parent / "legibility.js").read_text()


def open_paired(page, server, **elder):
    scope = managing(ElderFactory(**{"script": "en", "end_of_turn_ms": 600} | elder))
    page.goto(f"{server}/talk/")
    pairing.pair(scope, page.locator("#code").text_content())
    page.reload()
    return scope


def type_line(page, text):
    if page.locator("#typing").is_hidden():
        page.click("#keyboard")
    page.fill("#text", text)
    page.press("#text", "Enter")


def in_state(page, state):
    expect(page.locator("#call")).to_have_attribute("data-state", state, **PATIENCE)


class Script:
    """Stands in for the server's end of the socket. `received` and `audio` are the latest socket's."""

    def __init__(self, page):
        self.page, self.socket, self.received, self.audio = page, None, [], b""
        self.sockets, self.refusing = 0, False
        page.route_web_socket("**/ws/talk/", self._opened)

    def _opened(self, socket):
        self.socket, self.received, self.audio = socket, [], b""
        self.sockets += 1
        socket.on_message(self._received)
        if self.refusing:
            socket.close()
        else:
            socket.send(json.dumps({"type": "ready", "binding": binding(Device.objects.get().elder)}))

    def _received(self, frame):
        if isinstance(frame, bytes):
            self.audio += frame
        else:
            self.received.append(json.loads(frame))

    def until(self, condition):
        for _ in range(1500):
            if condition():
                return
            self.page.wait_for_timeout(20)
        pytest.fail(f"gave up waiting, having received {self.received}")

    def gets(self, **message):
        self.until(lambda: message in self.received)
        self.received.remove(message)

    def send(self, kind, **fields):
        self.until(lambda: self.socket)
        self.socket.send(json.dumps({"type": kind, **fields}))
