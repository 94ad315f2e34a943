import re
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.test import Client

from core import clock
from core.access import Purpose, access_elder
from core.custody import personal_data
from core.errors import Forbidden, NotFound, Throttled
from core.models import AuditEvent, Role
from core.people import tokens
from devices import health, identity, pairing
from devices.browser.binding import binding
from devices.models import Device
from tests.devices.conftest import managing
from tests.support.factories import ElderFactory, UserFactory, caregiver, talk

pytestmark = pytest.mark.django_db


def shown_code(client):
    return "".join(re.findall(r"<span>(\d{3})</span>", client.get("/talk/").text))


def status(client):
    return client.get("/talk/status/").json()


def test_a_browser_shows_a_code_and_holds_a_token_of_which_only_a_digest_is_kept(client):
    code = shown_code(client)
    cookie = client.cookies["weilu_device"]
    assert (cookie["httponly"], cookie["samesite"]) == (True, "Lax")
    assert cookie["max-age"] > 365 * 24 * 3600
    assert shown_code(client) == code == status(client)["code"]
    assert Device.objects.get().token_digest == tokens.digest(cookie.value)
    assert cookie.value not in str(Device.objects.values().get())
    assert client.get("/talk/", secure=True).cookies["weilu_device"]["secure"]


@pytest.mark.parametrize("typed", ["048213", " 048 213\n", "048-213", "０４８　２１３", "048—213"])
def test_a_code_is_taken_however_it_is_typed(client, scope, typed):
    with patch("secrets.randbelow", return_value=48213):
        assert shown_code(client) == "048213"
    device = pairing.pair(scope, typed, " 客厅 ")
    assert list(pairing.devices_of(scope)) == [device]
    assert device.name == "客厅"
    assert status(client) == {"paired": True, "code": None, "binding": binding(scope.elder)}
    assert AuditEvent.objects.get(action="device.paired").actor == scope.user


@pytest.mark.parametrize("typed", ["", "12345", "1234567", "12345\0", "abcdef", "٠١٢٣٤٥"])
def test_anything_else_is_refused(scope, typed):
    with pytest.raises(ValidationError):
        pairing.pair(scope, typed)


def test_a_bad_name_pairs_nothing(client, scope):
    for name in ("长" * 61, "a\0b"):
        with pytest.raises(ValidationError):
            pairing.pair(scope, shown_code(client), name)
    assert not status(client)["paired"]


def test_a_code_works_once_and_opens_nothing(client, scope):
    code = shown_code(client)
    pairing.pair(scope, code)
    with pytest.raises(ValidationError):
        pairing.pair(managing(ElderFactory()), code)
    other = Client()
    for guess in (code, Device.objects.get().token_digest):
        other.cookies["weilu_device"] = guess
        assert status(other) == {"paired": False, "code": None, "binding": None}


def test_a_code_expires_and_renews_itself(client, scope):
    old = shown_code(client)
    with clock.at(clock.now() + identity.CODE_LIFE):
        with pytest.raises(ValidationError):
            pairing.pair(scope, old)
        pairing.pair(scope, status(client)["code"])
    assert status(client)["paired"]


def test_no_two_devices_show_one_code():
    with patch("secrets.randbelow", side_effect=[7, 7, 8]):
        assert [shown_code(Client()), shown_code(Client())] == ["000007", "000008"]


def test_guessing_is_throttled_and_pairing_buys_no_more_guesses(client, scope):
    for _ in range(pairing.GUESSES.tries):
        pairing.pair(scope, shown_code(Client()))
        with pytest.raises(ValidationError):
            pairing.pair(scope, "000000")
    with pytest.raises(Throttled):
        pairing.pair(scope, shown_code(client))


def test_issuing_is_throttled_and_stale_devices_are_tidied(client, scope):
    paired = pairing.pair(scope, shown_code(client))
    for _ in range(identity.NEWCOMERS.tries - 1):
        identity.admit("127.0.0.1")
    assert Client().get("/talk/").status_code == 429
    assert client.get("/talk/").status_code == 200
    with clock.at(clock.now() + timedelta(hours=2)):
        code = shown_code(Client())
    assert set(Device.objects.all()) == {paired, Device.objects.get(code=code)}


def test_only_her_main_caregiver_pairs_and_revokes(client, scope):
    editor = access_elder(caregiver(scope.elder, Role.EDITOR), scope.elder.pk, Purpose.VIEW)
    with pytest.raises(Forbidden):
        pairing.pair(editor, shown_code(client))
    device = pairing.pair(scope, shown_code(client))
    with pytest.raises(Forbidden):
        pairing.revoke(editor, device.pk)
    with pytest.raises(NotFound):
        pairing.revoke(managing(ElderFactory()), device.pk)
    assert status(client)["paired"]


def test_revoking_keeps_her_words_and_offers_a_new_code(client, scope):
    device = pairing.pair(scope, shown_code(client))
    conversation = talk(scope.elder, "我修过车床")
    scope.elder.conversations.update(device_id=device.pk)
    pairing.revoke(scope, device.pk)
    assert conversation.turns.count() == 1
    assert AuditEvent.objects.filter(action="device.revoked", target_id=device.pk).exists()
    assert len(shown_code(client)) == 6


def test_her_devices_go_when_she_is_erased(client, scope):
    pairing.pair(scope, shown_code(client))
    personal_data.erase_elder(scope)
    assert not Device.objects.exists()


def test_the_command_pairs(client, scope):
    code = shown_code(client)
    with pytest.raises(CommandError, match="No elder"):
        call_command("pair", code, elder="nobody")
    call_command("pair", code[:3], code[3:], elder=str(scope.elder.pk))
    assert status(client)["paired"]
    with pytest.raises(CommandError):
        call_command("pair", code, elder=str(scope.elder.pk))


def test_ops_staff_see_devices_but_no_code_or_name(client, scope):
    device = pairing.pair(scope, shown_code(Client()), "秀英的平板")
    waiting = Device.objects.get(code=shown_code(Client()))
    client.force_login(UserFactory(is_staff=True, is_superuser=True))
    pages = client.get("/admin/devices/device/").text + client.get(f"/admin/devices/device/{device.pk}/change/").text
    assert str(device.pk) in pages
    assert "秀英" not in pages and str(waiting.pk) not in pages


def test_health_needs_warm_models_and_the_database(client):
    for warm, answers, expected in ((False, True, 503), (True, False, 503), (True, True, 200)):
        with patch.object(health.warm, "is_set", return_value=warm), patch.object(health, "connection") as database:
            database.cursor.side_effect = None if answers else health.DatabaseError
            assert client.get("/healthz").status_code == expected
