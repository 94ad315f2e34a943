"""Her page in Chromium. Where a test needs a rare turn of events, it scripts the socket or the browser's voices."""

import json
from pathlib import Path

import numpy as np
import pytest
from django.utils import translation
from playwright.sync_api import expect

from companion.voice.partner import MAX_TYPED_CHARACTERS
from core import clock
from core.models import Speaker, Turn
from devices import pairing
from devices.models import Device
from tests.devices.conftest import managing
from tests.support import browser, speech
from tests.support.factories import ElderFactory

PATIENCE = {"timeout": 120_000}
VOICES = (Path(__file__).parent / "scripted_voices.js").read_text()
AUDIT = (Path(__file__).parent / "legibility.js").read_text()


def open_paired(page, server, **elder):
    scope = managing(ElderFactory(**{"script": "en"} | elder))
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
    """Stands in for the server's end of the socket."""

    def __init__(self, page):
        self.page, self.socket, self.received, self.audio = page, None, [], b""
        page.route_web_socket("**/ws/talk/", self._opened)

    def _opened(self, socket):
        self.socket = socket
        socket.on_message(self._received)

    def _received(self, frame):
        if isinstance(frame, bytes):
            self.audio += frame
        else:
            self.received.append(json.loads(frame))

    def until(self, condition):
        for _ in range(600):
            if condition():
                return
            self.page.wait_for_timeout(50)
        pytest.fail(f"gave up waiting, having received {self.received}")

    def gets(self, **message):
        self.until(lambda: message in self.received)
        self.received.remove(message)

    def send(self, kind, **fields):
        self.until(lambda: self.socket)
        self.socket.send(json.dumps({"type": kind, **fields}))


def test_the_page_renews_its_code_notices_pairing_and_turns_to_her_language(page, server):
    page.goto(f"{server}/talk/")
    expect(page.locator("h2")).to_have_text("Pair this device")
    assert page.evaluate(AUDIT) == []
    old = page.locator("#code").text_content()
    Device.objects.update(code_expires_at=clock.now())
    expect(page.locator("#code")).not_to_have_text(old, **PATIENCE)
    pairing.pair(managing(ElderFactory(script="zh-Hant")), page.locator("#code").text_content())
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hant", **PATIENCE)
    with translation.override("zh-hant"):
        expect(page.locator("header")).to_contain_text(translation.gettext("I am an AI, not a person."))
    expect(page.locator("#not-kept")).to_be_hidden()
    assert page.evaluate("document.cookie") == ""


def test_she_presses_the_button_speaks_and_is_answered(chromium, server, tmp_path):
    microphone = browser.microphone_playing(speech.write_wav(tmp_path / "walk.wav", speech.recording([speech.WALK])))
    with browser.launched(chromium.browser_type, *microphone) as own, browser.watched_page(own) as page:
        scope = open_paired(page, server, script="zh-Hans")
        page.click("#talk")
        expect(page.locator(".caption").first).to_contain_text("散步", **PATIENCE)
        in_state(page, "speaking")
        in_state(page, "listening")
        expect(page.locator("#notice")).to_be_hidden()
        pairing.revoke(scope, Device.objects.get().pk)
        expect(page.locator("#code")).to_be_visible(**PATIENCE)
    assert Turn.objects.filter(speaker=Speaker.COMPANION).count() == 1


@pytest.mark.parametrize("rate", [16_000, 44_100, 48_000])
def test_capture_keeps_speech_and_filters_out_what_would_fold_into_it(page, server, rate):
    page.goto(f"{server}/talk/")
    frames = page.evaluate(
        """async (rate) => {
            const context = new OfflineAudioContext(1, rate * 2, rate);
            await context.audioWorklet.addModule("/static/talk/capture.js");
            const capture = new AudioWorkletNode(context, "capture");
            const quieter = new GainNode(context, {gain: 0.4});
            for (const frequency of [1000, 13000].filter((each) => each < rate / 2)) {
                const tone = new OscillatorNode(context, {frequency});
                tone.connect(quieter).connect(capture).connect(context.destination);
                tone.start();
            }
            const samples = [];
            const enough = new Promise((resolve) => {
                capture.port.onmessage = ({data}) => samples.push(...data) > 24000 && resolve();
            });
            await Promise.all([context.startRendering(), enough]);
            return samples.slice(8000, 24000);
        }""",
        rate,
    )
    spectrum = np.abs(np.fft.rfft(frames)) / 8000 / 32768
    assert spectrum[1000] == pytest.approx(0.4, abs=0.01)
    assert np.delete(spectrum, 1000).max() < 0.002


def test_typing_is_text_waits_for_the_input_method_and_is_never_thrown_away(page, server):
    open_paired(page, server, consents=[])
    expect(page.locator("#not-kept")).to_contain_text("Nothing that you say is being kept")
    type_line(page, "a" * (MAX_TYPED_CHARACTERS + 1))
    expect(page.locator("#notice")).to_contain_text("2000 characters")
    assert len(page.input_value("#text")) == MAX_TYPED_CHARACTERS + 1
    markup = "<b>I mended</b> <i>lathes</i> &amp;"
    page.fill("#text", markup)
    page.dispatch_event("#text", "keydown", {"key": "Enter", "isComposing": True})
    in_state(page, "idle")
    page.press("#text", "Enter")
    expect(page.locator(".elder p")).to_have_text(markup, **PATIENCE)
    expect(page.locator("#text")).to_have_value("")
    in_state(page, "speaking")
    page.click("#interrupt")
    in_state(page, "typing")
    page.click("#talk")
    in_state(page, "idle")


@pytest.mark.parametrize(
    ("error", "words"),
    [("NotAllowedError", "not allowed"), ("NotFoundError", "No microphone"), ("NotReadableError", "not working")],
)
def test_a_microphone_that_fails_is_explained(page, server, error, words):
    open_paired(page, server)
    page.evaluate(f"() => {{ navigator.mediaDevices.getUserMedia = () => Promise.reject({{name: '{error}'}}) }}")
    page.click("#talk")
    expect(page.locator("#notice")).to_contain_text(words)
    expect(page.locator("#text")).to_be_visible()
    in_state(page, "idle")


def test_without_https_she_is_told_why_and_can_type(chromium, server):
    rule = "--host-resolver-rules=MAP tablet.test 127.0.0.1"
    with browser.launched(chromium.browser_type, rule, "--no-proxy-server") as own, browser.watched_page(own) as page:
        open_paired(page, server.replace("127.0.0.1", "tablet.test"))
        page.click("#talk")
        expect(page.locator("#notice")).to_contain_text("https://")
        type_line(page, "I keep bees.")
        expect(page.locator(".companion")).to_be_visible(**PATIENCE)
        pairing.revoke(managing(Device.objects.get().elder), Device.objects.get().pk)
        expect(page.locator("#code")).to_be_visible(**PATIENCE)


def test_a_dropped_connection_is_explained_and_her_typing_stays(page, server):
    script = Script(page)
    open_paired(page, server)
    type_line(page, "I keep bees.")
    script.gets(type="text", text="I keep bees.")
    script.socket.close()
    expect(page.locator("#notice")).to_contain_text("connection was lost")
    expect(page.locator("#text")).to_have_value("I keep bees.")
    page.click("#send")
    script.gets(type="text", text="I keep bees.")


def test_the_browsers_own_voice(page, server):
    page.add_init_script(VOICES)
    script = Script(page)
    open_paired(page, server, script="zh-Hans")
    page.evaluate("offer(['zh-CN', false], ['zh-HK', true], ['en-US', true])")
    type_line(page, "你好")
    script.gets(type="voice", available=False)
    script.send("consents", keeps_words=True, outside_services=True)
    script.gets(type="voice", available=True)
    script.send("consents", keeps_words=True, outside_services=False)
    script.gets(type="voice", available=False)

    page.evaluate("offer(['zh-CN', false], ['zh_TW', true])")
    script.gets(type="voice", available=True)
    script.send("sentence", id=1, text="是吗。", audio=None)
    script.gets(type="played", id=1)
    assert page.evaluate("spoken") == [["", None], ["是吗。", "zh_TW"]]

    page.evaluate("window.failing = true")
    script.send("sentence", id=2, text="后来呢？", audio=None)
    script.gets(type="voice", available=False)
    script.gets(type="played", id=2)
    expect(page.locator(".companion p")).to_have_text("是吗。后来呢？")
    expect(page.locator("#notice")).to_be_visible()


def test_every_state_is_worded_and_legible_at_every_size(chromium, server):
    microphone = ("--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream")
    with browser.launched(chromium.browser_type, *microphone) as own, browser.watched_page(own) as page:
        script = Script(page)
        open_paired(page, server)
        assert page.evaluate(AUDIT) == []
        page.dblclick("#talk")
        script.until(lambda: script.audio)
        script.send("heard", text="I mended lathes.", typed=False)
        script.send("sentence", id=1, text="What were they like?", audio=None)
        worded = set()
        for state in ("listening", "hearing", "thinking", "speaking"):
            script.send("state", state=state)
            in_state(page, state)
            worded.add(page.locator("#state").text_content())
            for size in (browser.PHONE, browser.TABLET, browser.DESKTOP):
                page.set_viewport_size(size)
                assert page.evaluate(AUDIT) == []
        assert len(worded) == 4
        script.audio = b""
        page.wait_for_timeout(400)
        assert script.audio == b""
