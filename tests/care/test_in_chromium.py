"""A daughter's day and a nurse's, each page checked by axe-core."""

import io
from datetime import timedelta
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from core import clock
from tests.care.home import alerted, care_home, resident
from tests.portal.family import LATHE, settled_family
from tests.portal.test_in_chromium import FAULTS
from tests.support.axe import serious_findings
from tests.support.browser import chromium, watched_page  # noqa: F401
from tests.support.factories import PASSWORD, remembered, talk, voiced


@pytest.fixture
def phone(chromium, live_server):  # noqa: F811
    with watched_page(chromium, base_url=live_server.url) as page:
        yield page


def sign_in(page, user):
    page.goto("/signin/")
    page.get_by_label("Email").fill(user.email)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()


def press(page, name, role="link"):
    """The page that is being left must be sound."""
    page.wait_for_load_state()
    assert serious_findings(page) + page.evaluate(FAULTS) == []
    page.get_by_role(role, name=name).first.click()


def test_a_daughters_day(phone, tmp_path):
    family = settled_family()
    family.elder.consents.create(kind="audio", basis="own")
    voiced(family.elder, "我老家在宁波。")
    alerted(family.elder)
    sign_in(phone, family.daughter)
    for answer in ("Talked today", "Device online", "May have fallen", "Told this week"):
        expect(phone.get_by_role("link", name="林秀英")).to_contain_text(answer)
    for step in ("林秀英", "See the alert", "More", "Reminders", "Add a birthday"):
        press(phone, step)
    phone.get_by_label("Whose birthday").fill("小宝")
    phone.get_by_label("Lunar").check()
    phone.get_by_label("Month", exact=True).fill("8")
    phone.get_by_label("Day of the month").fill("15")
    press(phone, "Save", "button")
    expect(phone.get_by_role("listitem").filter(has_text="Birthday of 小宝")).to_contain_text("lunar calendar")
    for step in ("More", "Access log"):
        press(phone, step)
    expect(phone.locator(".timeline li").first).to_contain_text("Reminders")
    for step in ("More", "Download or erase"):
        press(phone, step)
    with phone.expect_download() as download:
        press(phone, "Download", "button")
    ZipFile(io.BytesIO(download.value.path().read_bytes())).extractall(tmp_path)

    phone.context.set_offline(True)
    phone.goto((tmp_path / "index.html").as_uri())
    press_sentence = phone.get_by_role("link", name=LATHE[2])
    assert serious_findings(phone) == []
    press_sentence.click()
    expect(phone.locator("details[open] :target")).to_contain_text(LATHE[2])
    sound = phone.locator("audio").last
    sound.evaluate("audio => audio.play()")
    assert sound.evaluate("audio => audio.duration") == pytest.approx(1, abs=0.1)


def test_a_nurses_round(phone, chromium, live_server):  # noqa: F811
    home = care_home()
    with clock.at(clock.now() - timedelta(days=4)):
        talk(resident(home.ward, "陈阿福").elder, "你好。")
    lin = resident(home.ward, "林秀英").elder
    remembered(lin, "我早上爱喝小米粥。", "preference")
    with watched_page(chromium, base_url=live_server.url) as tablet:
        tablet.goto("/talk/")
        sign_in(phone, home.matron.user)
        for step in ("二楼东区", "Staff and tablets"):
            press(phone, step)
        phone.get_by_label("The six digits").fill(tablet.locator("#code").text_content())
        press(phone, "Pair", "button")
        phone.context.clear_cookies()
        phone.clock.install()
        sign_in(phone, home.nurse.user)
        press(phone, "二楼东区")
        expect(phone.locator(".resident > a")).to_have_text(["陈阿福", "林秀英"])
        phone.get_by_label("Choose a resident").select_option(label="林秀英")

        alerted(lin)
        phone.clock.fast_forward(6000)
        expect(phone.locator(".resident").first).to_contain_text("May have fallen")

        press(phone, "Hand over", "button")
        expect(tablet.locator("#call")).to_be_attached(timeout=15_000)
        assert serious_findings(tablet) == []
        press(phone, "Take back", "button")
        expect(tablet.locator("#call")).not_to_be_attached(timeout=15_000)
        assert "林秀英" not in tablet.content()
    for step in ("林秀英", "About me"):
        press(phone, step)
    phone.emulate_media(media="print")
    expect(phone.get_by_text("我早上爱喝小米粥。")).to_be_visible()
    expect(phone.get_by_role("navigation")).to_be_hidden()
