"""The portal, the API and the admin say "pending" until Viking has confirmed."""

import pytest
from django.test import Client
from django.urls import reverse

from companion.models import ExtractionRun
from memory.viking.models import Identity, Record
from tests.api.clients import bearer
from tests.portal.family import url
from tests.support.factories import ElderFactory, UserFactory, caregiver, remembered


def signed_in(user):
    client = Client(headers={"Accept-Language": "en"})
    client.force_login(user)
    return client


@pytest.fixture
def portal(daughter):
    return signed_in(daughter)


def test_without_viking_no_page_speaks_of_it(portal, mother, daughter):
    for route in "memories", "consents", "data", "erase_elder":
        assert "Viking" not in portal.get(url(route, mother)).text
    assert bearer(daughter).ok("GET", f"subjects/{mother.pk}/viking")["sync"] == "off"


def test_a_deletion_is_pending_until_viking_confirms_even_if_viking_is_switched_off(world, portal, mother, daughter):
    api, memory = bearer(daughter), remembered(mother, "我爱喝茶。")

    def said():
        answer = api.ok("GET", f"subjects/{mother.pk}/viking")
        return answer["sync"], answer["searchable"], answer["deleting"], answer["delayed"]

    assert said()[0] == "pending"
    world.settle()
    assert said() == ("confirmed", 1, 0, False)
    assert "does not manage Viking" in portal.get(url("viking", mother)).text

    world.server.always = "error in 200"
    assert "Pending:" in portal.post(url("delete_memory", mother, memory.pk), follow=True).text
    world.work()
    assert said() == ("pending", 0, 1, True)
    with world.server.configured(API_KEY="", COLLECTION=""):
        assert "switched off" in portal.get(url("viking", mother)).text
    for route in "memories", "overview", "conversations":
        assert "not yet confirmed a deletion" in portal.get(url(route, mother)).text
    world.server.always = None
    world.settle()
    assert said() == ("confirmed", 0, 0, False)
    assert "Pending" not in portal.get(url("memories", mother)).text


def test_whoever_removes_her_is_told_what_stays_and_what_is_pending(world, transcripts, portal, mother, daughter):
    remembered(mother, "我爱喝茶。")
    ExtractionRun.objects.create(conversation=mother.conversations.get(), generation=1, format_version=1)
    neighbour = caregiver(ElderFactory(organisation=mother.organisation))
    world.settle()
    for page in url("erase_elder", mother), url("viking", mother):
        assert "not the transcripts themselves" in portal.get(page).text
    assert "Pending:" in portal.post(url("erase_elder", mother), {"name": mother.name}, follow=True).text
    world.work()
    assert [bearer(user).ok("GET", "viking/removals")["pending"] for user in (daughter, neighbour)] == [1, 0]
    world.settle()
    assert "Pending:" not in portal.get("/", follow=True).text


def test_ops_staff_see_states_and_no_words_and_can_try_again(world, mother):
    ops = signed_in(UserFactory(is_staff=True, is_superuser=True))
    remembered(mother, "我爱喝龙井。")
    world.server.always = "bad key"
    world.work()
    for table in Record, Identity:
        name, row = f"admin:viking_{table._meta.model_name}", table.objects.get()
        for page in reverse(f"{name}_changelist"), reverse(f"{name}_change", args=[row.pk]):
            text = ops.get(page).text
            assert "the key was refused" in text and "龙井" not in text and mother.name not in text
        ops.post(reverse(f"{name}_changelist"), {"action": "recheck", "_selected_action": row.pk})
    world.server.always = None
    world.work()
    assert world.events(mother) == ["我爱喝龙井。"]
