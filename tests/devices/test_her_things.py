"""The pages of her own things, in Chromium."""

from playwright.sync_api import expect

from devices.models import Device
from tests.devices.pages import AUDIT, PATIENCE, VOICES, open_paired
from tests.support.browser import page  # noqa: F401
from tests.support.factories import ElderFactory, remembered, told


def test_she_hears_and_forgets_a_memory_until_the_device_is_handed_on(page, live_server):  # noqa: F811
    page.add_init_script(
        VOICES + "addEventListener('load', () => synthesis.onvoiceschanged && offer(['zh-CN', true]));"
    )
    elder = open_paired(page, live_server.url, script="zh-Hans").elder
    remembered(elder, "我最爱听越剧。")
    remembered(elder, "小芳每个星期六都来看我。")
    told(elder, "修车床的那个冬夜", "我十九岁进的机械厂，分在修理车间。")
    page.click("#mine")
    page.get_by_role("link", name="围炉记着的事").click()
    page.wait_for_function("() => window.spoken.some(({ text }) => text.includes('围炉记着的事'))")
    assert page.evaluate(AUDIT) == []
    page.get_by_role("link", name="忘掉", exact=True).first.click()
    page.get_by_role("button", name="忘掉").click()
    expect(page.get_by_role("button", name="找回来")).to_be_visible()
    expect(page.locator("article")).to_have_count(1)
    Device.objects.update(elder=ElderFactory())
    expect(page.locator("#call")).to_be_visible(**PATIENCE)
    assert "越剧" not in page.content()
