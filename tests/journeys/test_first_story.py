"""The whole product as a family meets it: `weilu up` with no key, real models, and Chromium for both of them."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.launcher.installation import eventually
from tests.support import speech
from tests.support.browser import TABLET, driver, launched, microphone_playing, watched_page

PATIENCE_MS = 120_000
COUNT_SOUND = """
window.secondsPlayed = 0;
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (...when) {
  window.secondsPlayed += this.buffer.duration;
  return start.apply(this, when);
};
"""


def test_she_talks_weilu_remembers_and_her_daughter_reads_the_story(weilu, tmp_path):
    running = weilu.up()
    address = f"http://127.0.0.1:{running.port}"
    first_call = speech.write_wav(tmp_path / "first.wav", speech.recording([speech.WALK, speech.FACTORY_STORY], 12))
    second_call = speech.write_wav(tmp_path / "second.wav", speech.recording([speech.IDLE_EVENING]))

    with (
        driver() as playwright,
        launched(playwright.chromium) as phone,
        watched_page(phone, base_url=address, locale="zh-CN") as daughter,
    ):
        sign_up_and_add_her_mother(daughter)
        with tablet(playwright, address, first_call) as mother:
            daughter.fill("[name=code]", mother.locator("#code").inner_text())
            daughter.click("main form button.primary")
            talk_until(mother, "修好了")
            expect(mother.locator(".elder p").first).to_contain_text(speech.WALK)
            caption_size = mother.locator(".companion p").first.evaluate("p => getComputedStyle(p).fontSize")
            assert float(caption_size.removesuffix("px")) >= 28
            mother.click("#talk")
            paired_tablet = mother.context.storage_state()

        her_pages = daughter.url
        read_the_transcript_and_the_memory(daughter, her_pages)
        review_the_story(daughter, her_pages)

        running.process.terminate()
        assert running.finish().code == 0
        address = f"http://127.0.0.1:{weilu.up().port}"
        with tablet(playwright, address, second_call, storage_state=paired_tablet) as mother:
            talk_until(mother, "做什么")
            expect(mother.locator(".companion")).to_contain_text(["散步"])


@contextmanager
def tablet(playwright, address, wav, **options):
    with (
        launched(playwright.chromium, *microphone_playing(wav)) as browser,
        watched_page(browser, viewport=TABLET, **options) as page,
    ):
        page.add_init_script(COUNT_SOUND)
        page.goto(f"{address}/talk/")
        yield page


def talk_until(mother, last_words):
    """One press of the button, then until she has heard the answer to her last words."""
    mother.click("#talk", timeout=PATIENCE_MS)
    expect(mother.locator(".elder").last).to_contain_text(last_words, timeout=PATIENCE_MS)
    expect(mother.locator("#captions > :last-child")).to_have_class(re.compile("companion"), timeout=PATIENCE_MS)
    expect(mother.locator("#call")).to_have_attribute("data-state", "listening", timeout=PATIENCE_MS)
    assert mother.evaluate("secondsPlayed") > 1


def sign_up_and_add_her_mother(page, *more_consents):
    page.goto("/")
    page.locator("a[href='/signup/']").first.click()
    for name, value in {"name": "小芳", "email": "fang@example.org", "password": "warm-by-the-stove-7"}.items():
        page.fill(f"[name={name}]", value)
    page.click("main form button.primary")
    if "/enrol/" not in page.url:
        page.locator("a[href$='/enrol/']").first.click()
    page.fill("[name=name]", "林秀英")
    page.click("main form button.primary")
    for kind in ("conversations", "family", "audio", *more_consents):
        page.check(f"[name=kinds][value={kind}]")
    page.check("[name=basis][value=own]")
    page.click("main form button.primary")


def read_the_transcript_and_the_memory(page, her_pages):
    eventually(lambda: page.goto(her_pages + "memories/") and "散步" in page.inner_text("main"))
    page.goto(her_pages + "conversations/")
    page.locator("main a[href*='/conversations/']").first.click()
    expect(page.locator(".turn.elder").first).to_contain_text(speech.WALK)
    expect(page.locator(".turn.companion").first).to_be_visible()
    voice = page.locator(".turn.elder audio").first
    voice.evaluate("audio => audio.play()")
    assert voice.evaluate("audio => audio.duration") > 2


def review_the_story(page, her_pages):
    page.goto(her_pages + "stories/")
    page.locator("main a[href*='/stories/']").first.click()
    expect(page.locator(".prose")).to_contain_text("修好了")
    for sentence in page.locator(".sentence").all():
        sentence.click()
        quoted = "".join(page.locator(".sheet:visible mark").all_inner_texts())
        assert set(re.findall(r"\w", sentence.inner_text())) <= set(quoted)
        page.keyboard.press("Escape")

    page.get_by_role("link", name="修改", exact=True).click()
    page.locator("textarea").first.fill("我年轻的时候在工厂修车床。")
    page.click("main form button.primary")
    expect(page.locator(".sentence.reworded")).to_have_text("我年轻的时候在工厂修车床。")
    for button, status in (("[formaction$='/reject/']", "不采用"), ("button.good", "已确认")):
        page.click(button)
        expect(page.locator(".story header")).to_contain_text(status)
