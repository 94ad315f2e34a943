"""Enrolment, consents, devices and her data."""

import json
import re
from datetime import timedelta
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains, assertRedirects

from core import clock
from core.models import Consent, Elder, Turn
from core.portal import consents, history
from devices.models import Device
from tests.portal.family import paired, url
from tests.support.factories import ElderFactory, caregiver

FATHER = {"name": "王德明", "script": "zh-Hans", "dialect": "mandarin", "region": "CN", "time_zone": "Asia/Shanghai"}


def showing(code):
    return Device.objects.create(token_digest=code, code=code, code_expires_at=clock.now() + timedelta(minutes=5))


def test_the_first_run_goes_from_enrolment_to_consent_to_pairing(signed_in, mother):
    enrol = reverse("enrol", args=[mother.organisation_id])
    page = signed_in.get(enrol)
    assertContains(page, '<option value="Asia/Shanghai" selected>Beijing time</option>')
    assertContains(page, "no fall detector or medication alarm")

    page = signed_in.post(enrol, FATHER, follow=True)
    father = Elder.objects.get(name="王德明")
    assertRedirects(page, url("consents", father))
    assertContains(page, 'name="kinds"', count=6)
    assertNotContains(page, "checked")
    assertContains(signed_in.get("/"), "Next: record consent")

    page = signed_in.post(url("consents", father), {"kinds": ["conversations", "family"], "basis": "own"})
    assertRedirects(page, url("devices", father))
    assert set(father.consents.values_list("kind", flat=True)) == {"conversations", "family"}
    assertContains(signed_in.get(url("consents", father)), "Recorded by 小芳", count=2)

    showing("123456")
    page = signed_in.post(url("devices", father), {"code": "１２３ ４５６"}, follow=True)
    assertContains(page, "Waiting for the first conversation")
    assert father.devices.count() == 1


@pytest.mark.parametrize(("dialect", "warning"), [("hakka", "no speech recogniser"), ("sichuanese", "only roughly")])
def test_enrolment_says_when_the_dialect_fits_badly(signed_in, mother, dialect, warning):
    enrol = reverse("enrol", args=[mother.organisation_id])
    assertContains(signed_in.get(enrol), "Hakka (not understood)")
    assertContains(signed_in.post(enrol, {**FATHER, "dialect": dialect}, follow=True), warning)


def test_settings_save_and_refuse(signed_in, mother):
    page = url("settings", mother)
    refused = signed_in.post(page, {**FATHER, "birth_year": "31", "time_zone": "Mars"})
    assert set(refused.context["form"].errors) == {"birth_year", "time_zone"}
    assert refused.context["elder"].name == "林秀英"
    signed_in.post(page, {**FATHER, "time_zone": "UTC", "needs_memory_support": "on"})
    mother.refresh_from_db()
    assert (mother.name, mother.needs_memory_support) == ("王德明", True)
    assertContains(signed_in.get(page), '<option value="UTC" selected>')


def test_every_consent_is_explained():
    assert set(consents.MEANINGS) == set(Consent.Kind)


def test_consent_needs_a_basis_and_keeps_its_ticks(client, db):
    elder = ElderFactory(consents=[])
    client.force_login(caregiver(elder))
    assertContains(client.post(url("consents", elder), {"kinds": ["health"]}), 'value="health" checked')
    assert not elder.consents.exists()


@pytest.mark.parametrize(("kind", "why"), [("conversations", "Nothing is being kept"), ("family", "Not shared")])
def test_without_consent_the_pages_are_empty_and_say_why(client, family, kind, why):
    pages = family.pages()
    response = client.post(url("withdraw_consent", family.elder), {"kind": kind})
    assertRedirects(response, url("erase_words" if kind == "conversations" else "consents", family.elder))
    for route in ("overview", "stories", "memories", "conversations"):
        page = client.get(pages[route])
        assertContains(page, why)
        assert not re.search("散步|车床|桂花", page.text)
    for route in ("story", "revise_story", "conversation", "correct_memory"):
        assert client.get(pages[route]).status_code == 404


def test_a_wrong_code_is_explained_until_there_have_been_too_many(signed_in, mother):
    answers = [signed_in.post(url("devices", mother), {"code": "000000"}) for _ in range(11)]
    assert "No device is showing that code" in answers[0].context["form"].errors["code"][0]
    assertContains(answers[-1], "Too many tries")


def test_the_tablet_is_sent_to_the_public_address(signed_in, mother, settings):
    assertContains(signed_in.get(url("devices", mother)), "only typing will work")
    settings.PUBLIC_URL = "https://weilu.example"
    page = signed_in.get(url("devices", mother))
    assertContains(page, f"https://weilu.example{reverse('talk')}")
    assertNotContains(page, "only typing will work")


def test_unpairing_asks_first(signed_in, mother):
    page = url("revoke_device", mother, paired(mother).pk)
    assertContains(signed_in.get(page), "Unpair 客厅的平板?")
    assert mother.devices.exists()
    signed_in.post(page)
    assert not mother.devices.exists()


def test_her_data_downloads(client, family):
    response = client.post(url("download", family.elder))
    assert response["Content-Disposition"].startswith("attachment")
    with ZipFile(BytesIO(response.getvalue())) as archive:
        assert "修车床的那个冬夜" in archive.read("index.html").decode()
        assert json.loads(archive.read("weilu.json"))["elder"]["name"] == "林秀英"


@pytest.mark.parametrize(("route", "she_stays"), [("erase_words", True), ("erase_elder", False)])
def test_erasing_takes_her_name(client, family, route, she_stays):
    page = url(route, family.elder)
    assertContains(client.post(page, {"name": "林秀"}), "Nothing was erased")
    assert Turn.objects.exists()
    assert client.post(page, {"name": " 林 秀英"}, follow=True).status_code == 200
    assert not Turn.objects.exists()
    assert Elder.objects.exists() == she_stays


def test_history_is_in_plain_words(client, family):
    client.post(url("withdraw_consent", family.elder), {"kind": "health"}, follow=True)
    page = client.get(url("history", family.elder))
    for words in ("Withdrew a consent", "Remember health matters", "Confirmed a story", "Corrected a memory"):
        assertContains(page, words)


def test_every_recorded_action_has_a_wording(settings):
    root = Path(__file__).parents[2]
    sources = [path for app in settings.INSTALLED_APPS for path in (root / app).rglob("*.py")]
    actions = {name for path in sources for name in re.findall(r'audit\.record\(\s*\w+,\s*"(.+?)"', path.read_text())}
    assert "consent.granted" in actions
    assert actions <= set(history.WORDINGS)
