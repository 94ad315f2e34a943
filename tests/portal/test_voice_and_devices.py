import pytest
from playwright.sync_api import expect

from core.models import Access, Mark, Recording, Role
from core.sources.retraction import Passage, retract
from devices import identity
from devices.models import Device
from opsconfig.releases import persona_for
from stories.prose.revisions import Cited, add_revision
from tests.api.clients import bearer
from tests.portal.family import paired, scope_of, url
from tests.support.browser import chromium, page  # noqa: F401
from tests.support.factories import ElderFactory, told, voiced, whole

WORDS = "我十九岁进的机械厂。"


@pytest.fixture
def turn(mother):
    return voiced(mother, WORDS)


@pytest.fixture
def father(mother, daughter):
    father = ElderFactory(organisation=mother.organisation, name="陈国华")
    Access.objects.create(membership=daughter.memberships.get(), elder=father, role=Role.OWNER)
    return father


def test_a_recording_plays_whole_in_ranges_and_as_wav(signed_in, mother, daughter, turn):
    address = url("voice", mother, turn.pk)
    ogg = signed_in.get(address).content
    assert ogg.startswith(b"OggS") and signed_in.get(address + "?format=wav").content.startswith(b"RIFF")
    for asked, status, content in [("0-1", 206, ogg[:2]), ("9-", 206, ogg[9:]), ("-4", 206, ogg[-4:]), ("-", 200, ogg)]:
        response = signed_in.get(address, headers={"Range": f"bytes={asked}"})
        assert (response.status_code, response.content) == (status, content)
    assert signed_in.get(address, headers={"Range": "bytes=999999-"}).status_code == 416
    by_api = f"/api/v1/conversations/{turn.conversation_id}/turns/{turn.pk}/audio"
    assert bearer(daughter).get(by_api, headers={"Accept": "audio/*"}).content == ogg


@pytest.mark.parametrize("kind", [Mark.Kind.MASKED, Mark.Kind.SEALED, Mark.Kind.RETRACTED])
def test_a_turn_with_anything_hidden_is_not_played(signed_in, mother, turn, kind):
    transcript = url("conversation", mother, turn.conversation_id)
    assert "<audio" in signed_in.get(transcript).text
    Mark.objects.create(turn=turn, start=1, end=3, kind=kind)
    assert "<audio" not in signed_in.get(transcript).text
    assert signed_in.get(url("voice", mother, turn.pk)).status_code == 404


def test_nothing_is_recorded_without_that_consent(db):
    assert voiced(ElderFactory(consents=["conversations", "family"]), WORDS).recording is None


def test_withdrawing_silences_her_voice_and_offers_to_erase_it(
    signed_in, mother, turn, django_capture_on_commit_callbacks
):
    offer = signed_in.post(url("withdraw_consent", mother), {"kind": "audio"}).url
    assert signed_in.get(url("voice", mother, turn.pk)).status_code == 404
    file = turn.recording.file
    with django_capture_on_commit_callbacks(execute=True):
        signed_in.post(offer, {"name": mother.name})
    assert not file.storage.exists(file.name) and not Recording.objects.exists()
    assert WORDS in signed_in.get(url("conversation", mother, turn.conversation_id)).text


def test_erasing_any_of_a_turn_erases_its_sound(mother, daughter, turn):
    retract(scope_of(daughter, mother), [Passage(turn, 1, 4)], erase=True)
    assert not Recording.objects.exists()


def test_a_story_sentence_plays_in_her_voice(page, live_server, signed_in, mother, turn):  # noqa: F811
    thread = told(mother, "进厂", WORDS)
    add_revision(thread, [Cited(WORDS, [whole(mother, turn)])])
    cookie = {"name": "sessionid", "value": signed_in.cookies["sessionid"].value, "url": live_server.url}
    page.context.add_cookies([cookie])
    page.goto(live_server.url + url("story", mother, thread.pk))
    page.get_by_role("link", name=WORDS).click()
    player = page.locator(".sheet:visible audio")
    player.evaluate("audio => audio.play()")
    expect(player).to_have_js_property("ended", True)
    assert player.evaluate("audio => audio.duration") == pytest.approx(1, abs=0.1)


def test_her_own_wait_overrides_the_personas_until_it_is_cleared(signed_in, mother):
    settings = {"loudness": 2, "pace": -1, "hold_to_talk": "on"}
    for chosen, runs in ((3500, 3500), ("", 1500)):
        signed_in.post(url("call_settings", mother), settings | {"end_of_turn_ms": chosen})
        mother.refresh_from_db()
        assert persona_for(mother).end_of_turn_ms == runs
    assert (mother.loudness, mother.pace, mother.hold_to_talk) == (2, -1, True)
    assert signed_in.post(url("call_settings", mother), settings | {"end_of_turn_ms": 9000}).context["form"].errors


def test_a_device_is_renamed_and_rebound(signed_in, mother, father):
    device = paired(mother)
    Device.objects.update(firmware="2.4.2", board="echoear")
    listing = signed_in.post(url("device", mother, device.pk), {"name": "床头", "elder": father.pk}, follow=True).text
    assert "床头" in listing and "Firmware 2.4.2" in listing
    assert identity.is_bound(device.pk, father.pk) and not identity.is_bound(device.pk, mother.pk)


def test_a_device_goes_only_to_an_elder_whom_she_manages(signed_in, mother, daughter, father):
    device, neighbour = paired(mother), ElderFactory(organisation=mother.organisation)
    Access.objects.filter(elder=father).update(role=Role.EDITOR)
    by_api = f"subjects/{mother.pk}/devices/{device.pk}"
    for elder, status in ((neighbour, 404), (father, 403)):
        assert signed_in.post(url("device", mother, device.pk), {"elder": elder.pk}).context["form"].errors
        bearer(daughter).refused(status, "PATCH", by_api, {"name": "偷", "subject_id": str(elder.pk)})
    device.refresh_from_db()
    assert (device.elder, device.name) == (mother, "客厅的平板")
