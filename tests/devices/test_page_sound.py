"""Her page in Chromium: what it hears and plays, and when."""

import numpy as np
import pytest
from playwright.sync_api import expect

from core.models import Speaker, Turn
from tests.devices.conftest import SENTENCES, eventually, speak_slowly
from tests.devices.pages import PATIENCE, SOUND, VOICES, Script, in_state, open_paired, type_line
from tests.support import speech
from tests.support.openai_server import Reply

MARGIN_BYTES = 13 * 1024


def test_she_presses_the_button_speaks_and_is_answered(page, server):
    open_paired(page, server, script="zh-Hans")
    page.click("#talk")
    expect(page.locator(".elder p").first).to_contain_text(speech.WALK, **PATIENCE)
    expect(page.locator(".companion p")).to_have_text("".join(SENTENCES), **PATIENCE)
    in_state(page, "listening")
    expect(page.locator("#notice")).to_be_hidden()
    expect(page.locator(".cut")).to_have_count(0)
    assert eventually(Turn.objects.filter(speaker=Speaker.COMPANION).first).text == "".join(SENTENCES)


def test_her_speech_silences_the_reply_and_its_caption_ends_where_the_transcript_does(page, server, providers):
    speak_slowly(providers)
    page.add_init_script(SOUND)
    open_paired(page, server, script="zh-Hans")
    page.click("#talk")
    page.wait_for_function("() => sounded() > 0.2", **PATIENCE)
    type_line(page, "我养了一只猫")
    expect(page.locator(".companion p")).to_have_text(SENTENCES[0], **PATIENCE)
    providers.script(Reply(hang=True))
    page.wait_for_function("() => sounded() > 1.8")
    page.evaluate("say", speech.say(speech.WALK)[:24_000].tolist())
    expect(page.locator(".cut")).to_be_visible(**PATIENCE)
    assert page.evaluate("stillToSound()") == 0
    shown = page.locator(".cut").text_content()
    assert shown and shown != SENTENCES[0] and SENTENCES[0].startswith(shown)
    assert eventually(Turn.objects.filter(speaker=Speaker.COMPANION).first).text == shown


@pytest.mark.parametrize(("cancels_echo", "rate"), [(False, 16_000), (True, None)], ids=["echo", "own voice"])
def test_the_microphone_is_shut_during_a_reply_that_it_could_hear(page, server, cancels_echo, rate):
    page.add_init_script(SOUND + VOICES + f"window.cancelsEcho = {int(cancels_echo)} > 0")
    script = Script(page)
    open_paired(page, server)
    page.evaluate("offer(['en-GB', true])")
    page.click("#talk")
    script.gets(type="listen", mode="realtime" if cancels_echo else "auto")
    script.until(lambda: script.audio)
    script.send("state", state="speaking")
    script.send("sentence", id=1, text="Is that so?", rate=rate, spoken="Is that so?")
    script.socket.send(bytes(3200 if rate else 0))
    script.until(lambda: script.received and script.received[-1]["type"] in ("playing", "played"))
    expect(page.locator("#state")).to_have_text("Speaking, not listening")
    script.audio = b""
    page.wait_for_timeout(200)
    assert script.audio == b""
    page.click("#interrupt")
    script.gets(type="interrupt")
    script.until(lambda: script.audio)


def test_holding_sends_her_turn_with_a_margin_at_each_end(page, server):
    page.add_init_script(SOUND)
    script = Script(page)
    open_paired(page, server, hold_to_talk=True)
    page.click("#talk")
    script.send("state", state="listening")
    in_state(page, "waiting")
    page.wait_for_function("() => listenedFor() > 1")

    box, screen = page.locator("#talk").bounding_box(), page.context.new_cdp_session(page)
    centre = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def touch(kind, *points):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    ways = [
        (lambda: (page.mouse.down(), page.mouse.move(5, 5)), page.mouse.up),
        (lambda: (page.keyboard.down("Space"), page.keyboard.down("Space")), lambda: page.keyboard.up("Space")),
        (lambda: touch("touchStart", centre), lambda: touch("touchCancel")),
    ]
    for press, release in ways:
        script.received, script.audio = [], b""
        page.evaluate("say", [0.5] * 800)
        page.wait_for_function("() => hasSpoken")
        assert script.audio == b""
        press()
        script.until(lambda: len(script.audio) > MARGIN_BYTES)
        in_state(page, "hearing")
        assert script.received == [{"type": "listen", "mode": "manual"}]
        before = len(script.audio)
        release()
        script.gets(type="end_turn")
        assert len(script.audio) - before >= MARGIN_BYTES
        assert np.frombuffer(script.audio, "<i2").max() > 10_000
    page.click("#end")
    script.gets(type="stop")
    in_state(page, "idle")


def test_chunks_of_any_length_play_as_one_unbroken_sound(page, server):
    page.goto(f"{server}/talk/")
    played = page.evaluate(
        """async () => {
            const {Speaker} = await import("/static/talk/speaker.js");
            const speaker = Object.assign(new Speaker(), {context: new OfflineAudioContext(1, 60000, 44100)});
            const tone = Int16Array.from({length: 36000}, (_, at) => 16384 * Math.sin(at * Math.PI / 12));
            for (let at = 0, size = 1; at < tone.length; at += size, size = (size * 7 + 3) % 2999) {
                speaker.queue(tone.slice(at, at + size).buffer, 24000);
            }
            return [...(await speaker.context.startRendering()).getChannelData(0).slice(4410, 48510)];
        }"""
    )
    played = np.array(played)
    assert played.max() == pytest.approx(0.5, abs=0.01)
    # Each sample of a pure tone follows from its neighbours, so a click or a gap stands out.
    assert np.abs(played[2:] + played[:-2] - 2 * np.cos(2 * np.pi / 44.1) * played[1:-1]).max() < 0.003


@pytest.mark.parametrize("rate", [16_000, 44_100])
def test_capture_keeps_speech_and_filters_out_what_would_fold_into_it(page, server, rate):
    page.goto(f"{server}/talk/")
    frames = page.evaluate(
        """async (rate) => {
            const context = new OfflineAudioContext(1, rate * 2, rate);
            await context.audioWorklet.addModule("/static/talk/resampler.js");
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


def test_the_browsers_own_voice(page, server):
    page.add_init_script(VOICES)
    script = Script(page)
    open_paired(page, server, script="zh-Hans")
    page.evaluate("offer(['zh-CN', false], ['zh-HK', true], ['en-US', true])")
    type_line(page, "你好")
    script.gets(type="voice", available=False)
    script.send("consents", keeps_words=True, keeps_voice=True, outside_services=True)
    script.gets(type="voice", available=True)
    script.send("consents", keeps_words=True, keeps_voice=True, outside_services=False)
    script.gets(type="voice", available=False)

    page.evaluate("offer(['zh-CN', false], ['zh_TW', true])")
    script.gets(type="voice", available=True)
    script.send("manner", gain=0.5, speed=2)
    script.send("sentence", id=1, text="是吗。", rate=None, spoken="是吗")
    script.gets(type="played", id=1)
    assert page.evaluate("spoken")[1:] == [{"text": "是吗", "lang": "zh_TW", "rate": 1.8, "volume": 0.35}]

    page.evaluate("window.failing = true")
    script.send("sentence", id=2, text="后来呢？", rate=None, spoken="后来呢")
    script.gets(type="voice", available=False)
    script.gets(type="played", id=2)
    expect(page.locator(".companion p")).to_have_text("是吗。后来呢？")
    expect(page.locator("#notice")).to_be_visible()
