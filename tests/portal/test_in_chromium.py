from pathlib import Path

import pytest
from playwright.sync_api import expect

from core.models import Organisation, User
from stories.prose.revisions import stored_sentences
from tests.portal.family import LATHE, paired, url
from tests.support.browser import chromium, watched_page  # noqa: F401
from tests.support.factories import remembered, told

NARROW = {"width": 360, "height": 740}
MARKUP = "<script>throw 1</script><img src=x onerror='throw 2'>"
FAULTS = (Path(__file__).parent / "faults.js").read_text()


@pytest.fixture
def opened(chromium, live_server, client, family):  # noqa: F811
    """Opens a page of the daughter's on a narrow phone."""

    def page(**options):
        cookie = {"name": "sessionid", "value": client.cookies["sessionid"].value, "domain": "localhost", "path": "/"}
        state = {"cookies": [cookie]}
        return watched_page(chromium, viewport=NARROW, base_url=live_server.url, storage_state=state, **options)

    return page


def test_every_page_fits_a_phone_and_keeps_text_as_text(opened, family):
    elder, endless = family.elder, "w" * 300
    elder.name = MARKUP
    elder.save()
    User.objects.update(name=MARKUP)
    Organisation.objects.update(name=endless[:100])
    family.device = paired(elder, MARKUP)
    family.memory = remembered(elder, MARKUP + endless, about="other", subject=MARKUP)
    family.thread = told(elder, MARKUP, MARKUP, endless)
    family.conversation = family.thread.spans.first().turn.conversation
    faults = {}
    with opened() as page:
        for route, address in family.pages().items():
            assert page.goto(address).ok
            faults[route] = page.evaluate(FAULTS)
        page.goto(url("story", elder, family.thread.pk) + "#source-1")
        expect(page.locator(".sheet:visible mark")).to_have_text(MARKUP)
        page.context.clear_cookies()
        for address in ("/", "/signup/", "/signin/", "/reset/", "/nowhere/"):
            page.goto(address)
            faults[address] = page.evaluate(FAULTS)
    assert {route: found for route, found in faults.items() if found} == {}


@pytest.mark.parametrize("scripts", [True, False])
def test_a_sentence_opens_her_words_and_leads_to_the_transcript(opened, family, scripts):
    with opened(java_script_enabled=scripts, reduced_motion="reduce") as page:
        page.goto(url("story", family.elder, family.thread.pk))
        assert page.locator(".paragraph").first.inner_text().startswith(LATHE[0] + LATHE[1])
        sheet, sentence = page.locator(".sheet:visible"), page.get_by_role("link", name=LATHE[2])
        expect(sheet).to_have_count(0)
        sentence.click()
        expect(sheet.locator("mark")).to_have_text(LATHE[2])
        sheet.get_by_role("link", name="Close").click()
        expect(sheet).to_have_count(0)
        expect(sentence).to_be_focused()
        page.keyboard.press("Enter")
        expect(sheet).to_be_focused()
        sheet.get_by_role("link", name="See it in the conversation").click()
        expect(page.locator(".turn mark")).to_have_text(LATHE[2])
        expect(page.locator(".turn mark")).to_be_in_viewport()


def test_revising_and_confirming_a_story(opened, family):
    with opened() as page:
        page.goto(url("revise_story", family.elder, family.thread.pk))
        page.get_by_label("Leave out").nth(1).check()
        page.get_by_role("button", name="Add a sentence below").first.click()
        expect(page.get_by_label("Sentence 2")).to_be_focused()
        page.keyboard.insert_text("那是她第一次离家。")
        page.get_by_label("Title").press("Enter")
        page.get_by_role("button", name="Confirm").click()
        expect(page.get_by_role("status")).to_have_text("Story confirmed.")
    family.thread.refresh_from_db()
    assert [row.text for row in stored_sentences(family.thread)][:3] == [LATHE[0], "那是她第一次离家。", LATHE[2]]
