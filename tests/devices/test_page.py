"""Her page in Chromium: pairing, typing, looks, and whose page it is."""

import pytest
from django.utils import translation
from playwright.sync_api import expect

from companion.voice.partner import MAX_TYPED_CHARACTERS
from core import clock
from core.models import Turn
from devices import pairing
from devices.models import Device
from tests.devices.conftest import managing, speak_slowly
from tests.devices.pages import AUDIT, PATIENCE, SOUND, Script, in_state, open_paired, type_line
from tests.support import browser
from tests.support.factories import ElderFactory


def test_the_page_renews_its_code_notices_pairing_and_turns_to_her_language(page, server):
    page.clock.install()
    page.goto(f"{server}/talk/")
    expect(page.locator("h2")).to_have_text("Pair this device")
    assert page.evaluate(AUDIT) == []
    old = page.locator("#code").text_content()
    Device.objects.update(code_expires_at=clock.now())
    page.clock.fast_forward(2000)
    expect(page.locator("#code")).not_to_have_text(old, **PATIENCE)
    pairing.pair(managing(ElderFactory(script="zh-Hant")), page.locator("#code").text_content())
    page.clock.fast_forward(2000)
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hant", **PATIENCE)
    with translation.override("zh-hant"):
        expect(page.locator("header")).to_contain_text(translation.gettext("I am an AI, not a person."))
    expect(page.locator("#not-kept")).to_be_hidden()
    expect(page.locator("#voice-kept")).to_be_visible()
    assert page.evaluate("document.cookie") == ""


def test_typing_is_text_waits_for_the_input_method_and_is_never_thrown_away(page, server):
    open_paired(page, server, consents=[])
    expect(page.locator("#not-kept")).to_contain_text("Nothing that you say is being kept")
    expect(page.locator("#voice-kept")).to_be_hidden()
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
    page.click("#talk")
    in_state(page, "idle")


def test_a_microphone_that_fails_is_explained(page, server):
    open_paired(page, server)
    problems = {"NotAllowedError": "not allowed", "NotFoundError": "No microphone", "NotReadableError": "not working"}
    page.evaluate("() => { navigator.mediaDevices.getUserMedia = () => Promise.reject(window.problem) }")
    page.clock.install()
    for error, words in problems.items():
        page.evaluate("(name) => { window.problem = {name} }", error)
        page.clock.fast_forward(1000)
        page.click("#talk")
        expect(page.locator("#notice")).to_contain_text(words)
        expect(page.locator("#text")).to_be_visible()
        in_state(page, "idle")


def test_without_https_she_is_told_why_and_can_type_and_interrupt_until_revoked(page, server, providers):
    speak_slowly(providers)
    scope = open_paired(page, server.replace("127.0.0.1", "tablet.test"), script="zh-Hans")
    page.click("#talk")
    expect(page.locator("#notice")).to_contain_text("https://")
    type_line(page, "我养了一只猫")
    expect(page.locator(".companion")).to_be_visible(**PATIENCE)
    page.click("#interrupt")
    in_state(page, "typing")
    pairing.revoke(scope, Device.objects.get().pk)
    expect(page.locator("#code")).to_be_visible(**PATIENCE)


@pytest.mark.parametrize("moment", ["in a call", "idle", "about to call"])
def test_a_rebound_page_keeps_and_sends_nothing_of_the_former_elder(page, server, moment):
    page.clock.install()
    open_paired(page, server, script="zh-Hans")
    type_line(page, "我养了一只猫")
    expect(page.locator(".elder p")).to_be_visible(**PATIENCE)
    page.fill("#text", "它叫小花")
    if moment != "in a call":
        page.click("#talk")
    if moment == "about to call":
        page.route("**/talk/status/", lambda route: route.abort())
    other = ElderFactory(script="zh-Hant")
    Device.objects.update(elder=other)
    if moment == "about to call":
        page.press("#text", "Enter")
    elif moment == "idle":
        page.clock.fast_forward(5000)
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hant", **PATIENCE)
    expect(page.locator(".caption")).to_have_count(0)
    expect(page.locator("#text")).to_have_value("")
    assert not Turn.objects.filter(conversation__elder=other).exists()


def test_a_dropped_call_reconnects_a_few_times_and_repeats_nothing(page, server):
    page.add_init_script(SOUND)
    page.clock.install()
    script = Script(page)
    open_paired(page, server)
    page.click("#talk")
    script.gets(type="wake")
    type_line(page, "I keep bees.")
    script.gets(type="text", text="I keep bees.")
    script.socket.close()
    script.until(lambda: script.sockets == 2 and script.audio)
    assert script.received == [{"type": "voice", "available": False}, {"type": "listen", "mode": "realtime"}]
    script.send("state", state="listening")
    in_state(page, "listening")

    script.refusing = True
    script.socket.close()
    expect(page.locator("#state")).to_have_text("Connecting again…")
    script.until(lambda: page.clock.fast_forward(10_000) or page.locator("#notice").is_visible())
    expect(page.locator("#notice")).to_contain_text("connection was lost")
    expect(page.locator("#notice")).to_contain_text("call 120")
    assert script.sockets == 6
    expect(page.locator("#text")).to_have_value("I keep bees.")
    script.refusing = False
    page.click("#send")
    script.gets(type="text", text="I keep bees.")


@pytest.mark.parametrize(("hold_to_talk", "wordings"), [(False, 4), (True, 3)])
def test_every_state_is_worded_and_legible_at_every_size(page, server, hold_to_talk, wordings):
    page.add_init_script(SOUND)
    script = Script(page)
    open_paired(page, server, hold_to_talk=hold_to_talk)
    assert page.evaluate(AUDIT) == []
    page.dblclick("#talk")
    script.send("heard", text="I mended lathes.", typed=False)
    script.send("sentence", id=1, text="What were they like?", rate=None)
    worded = set()
    for state in ("listening", "hearing", "thinking", "speaking"):
        script.send("state", state=state)
        in_state(page, {"listening": "waiting", "hearing": "thinking"}.get(state, state) if hold_to_talk else state)
        worded.add(page.locator("#state").text_content())
        for size in (browser.PHONE, browser.TABLET, browser.DESKTOP):
            page.set_viewport_size(size)
            assert page.evaluate(AUDIT) == []
    assert len(worded) == wordings
