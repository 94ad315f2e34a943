"""An operator drafts, evaluates, tries, rolls out and rolls back, by the buttons alone."""

from playwright.sync_api import expect

from core.work import jobs
from tests.releases.conftest import paired, running
from tests.support.browser import DESKTOP, chromium, watched_page  # noqa: F401
from tests.support.factories import PASSWORD


def test_a_release_from_draft_to_rollback(chromium, live_server, operator, settings):  # noqa: F811
    settings.EVALUATION_SCRIPTS = ["memory-miss-hant"]
    fleet = tablet, _other = paired(), paired()
    with watched_page(chromium, base_url=live_server.url, viewport=DESKTOP) as page:

        def press(name):
            page.locator(".releases").locator("a, button").get_by_text(name, exact=True).first.click()

        def confirm(name, reason):
            page.get_by_label("Reason").fill(reason)
            press(name)

        page.goto("/admin/opsconfig/release/")
        page.locator("[name=username]").fill(operator.email)
        page.locator("[name=password]").fill(PASSWORD)
        page.keyboard.press("Enter")
        expect(page.locator("#stable")).to_contain_text("Server defaults")

        press("Draft a bundle")
        page.get_by_label("Wait before a reply").fill("50")
        confirm("Save the draft", "A longer pause")
        expect(page.get_by_role("alert")).to_contain_text("Wait before a reply")
        page.get_by_label("Wait before a reply").fill("1600")
        press("Save the draft")
        expect(page.locator("ins")).to_have_text("1600")
        expect(page.get_by_role("link", name="Roll out")).to_have_count(0)

        press("Evaluate")
        page.wait_for_url("**/evaluation/**")
        for job in jobs.due().filter(elder=None):
            jobs.run(job.pk)
        page.goto("/admin/opsconfig/release/")
        expect(page.locator(".rel-draft")).to_contain_text("Passed")

        press("Try on one device")
        page.get_by_label("Device", exact=True).select_option(str(tablet.pk))
        confirm("Begin the trial", "On the office tablet")
        expect(page.locator("#candidate")).to_contain_text("Devices: 1")
        assert running(*fleet) == [1, 0]

        press("Roll out")
        page.get_by_label("Everyone").check()
        confirm("Roll out", "It sounded well")
        expect(page.locator("#stable h3")).to_contain_text("Bundle 1")
        assert running(*fleet) == [1, 1]

        press("Roll back")
        confirm("Roll back", "Too slow after all")
        expect(page.locator("#stable")).to_contain_text("Server defaults")
        expect(page.locator(".rel-history li").first).to_contain_text("Too slow after all")
        assert running(*fleet) == [0, 0]
