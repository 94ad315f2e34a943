"""From an old interview to a printed book whose QR code plays her: `weilu up`, real models, and Chromium.

It is too slow for every run: ./run test tests/journeys/check_book_that_speaks.py
"""

import re

import numpy as np
import pypdfium2
import zxingcpp
from playwright.sync_api import expect

from companion.imports.audio.uploading import PIECE_BYTES
from providers.ports import SAMPLE_RATE
from providers.sound import audio
from tests.journeys.test_first_story import PATIENCE_MS, sign_up_and_add_her_mother
from tests.launcher.installation import eventually
from tests.support import speech
from tests.support.browser import driver, launched, watched_page


def test_an_uploaded_recording_becomes_a_book_whose_code_plays_her_voice(weilu, tmp_path):
    address = f"http://127.0.0.1:{weilu.up().port}"
    interview = speech.recording([speech.IDLE_EVENING, speech.FACTORY_STORY])
    # The tape ran on, which makes it large enough to go in pieces.
    tape = speech.write_wav(tmp_path / "磁带.wav", np.pad(interview, (0, PIECE_BYTES // 2)))

    with driver() as playwright, launched(playwright.chromium) as phone:
        with watched_page(phone, base_url=address, locale="zh-CN") as daughter:
            sign_up_and_add_her_mother(daughter, "public_links")
            her_pages = re.match(r".*/elders/[^/]+/", daughter.url)[0]
            upload_over_a_poor_connection(daughter, her_pages, tape)
            mark_the_first_passage_as_the_interviewers(daughter)
            confirm_the_story(daughter, her_pages)
            [link] = qr_codes(download_the_book(daughter, her_pages))

        with watched_page(phone, locale="zh-CN") as grandchild:
            grandchild.goto(link)
            expect(grandchild.locator(".words")).to_contain_text("修好了")
            expect(grandchild.locator("main")).not_to_contain_text("做什么")
            grandchild.click("button.play")
            eventually(lambda: grandchild.locator("audio").evaluate("audio => audio.currentTime") > 0.3)
            played = grandchild.request.get(grandchild.locator("audio").evaluate("audio => audio.src")).body()

    heard, told = audio.decode(played, SAMPLE_RATE).samples, speech.say(speech.FACTORY_STORY)
    assert 0.8 < voiced_seconds(heard) / voiced_seconds(told) < 1.2


def upload_over_a_poor_connection(page, her_pages, tape):
    page.goto(her_pages + "imports/")
    page.route("**/pieces", lambda route: route.abort(), times=1)
    page.set_input_files("[name=file]", tape)
    page.click("#import-form button.primary")
    expect(page.locator("#uploader progress")).to_be_visible()
    page.wait_for_url("**/voices/", timeout=PATIENCE_MS)


def mark_the_first_passage_as_the_interviewers(page):
    page.click("main a[href$='/mark/']")
    question = page.locator(".passage").first
    expect(question).to_contain_text("做什么")
    question.locator(".play").click()
    eventually(lambda: question.locator("audio").evaluate("audio => audio.currentTime") > 0)
    question.locator("[value=other]").check()
    page.click("[data-rest=hers]")
    page.click("main button.primary")
    page.fill("[name=recorded]", "2009")
    page.click("main button.primary")
    expect(page.locator("[data-busy]")).to_have_count(0, timeout=PATIENCE_MS)


def confirm_the_story(page, her_pages):
    stories = page.locator("main a.story-card")
    eventually(lambda: page.goto(her_pages + "stories/") and stories.count())
    stories.first.click()
    page.locator(".sentence").first.click()
    expect(page.locator(".sheet:visible")).to_contain_text(re.compile(r"录音 0:0\d 处"))
    page.keyboard.press("Escape")
    page.click("button.good")
    expect(page.locator(".story header")).to_contain_text("已确认")


def download_the_book(page, her_pages):
    page.goto(her_pages + "book/")
    page.click("form[action$='/book/make/'] button")
    with page.expect_download(timeout=PATIENCE_MS) as download:
        page.click("a[href$='/files/pdf/']", timeout=PATIENCE_MS)
    return download.value.path().read_bytes()


def qr_codes(pdf):
    pages = (page.render(scale=3, grayscale=True).to_pil() for page in pypdfium2.PdfDocument(pdf))
    return {code.text for page in pages for code in zxingcpp.read_barcodes(page, zxingcpp.BarcodeFormat.QRCode)}


def voiced_seconds(samples):
    frames = samples[: len(samples) // 320 * 320].reshape(-1, 320)
    return np.count_nonzero(frames.std(axis=1) > 0.01) * 320 / SAMPLE_RATE
