from dataclasses import replace
from datetime import timedelta
from io import StringIO

import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.test import Client

from core import clock
from core.models import Conversation
from devices import identity, pairing
from devices.models import Device

MAC, CLIENT_ID = "3c:84:27:c8:1a:5e", "7b94d69a-9808-4c59-9c9b-704333b38aff"
ABOUT = {"application": {"version": "2.4.2"}, "board": {"type": "esp-vocat"}}


def ask(path="/ota/", body=ABOUT, method="post", **headers):
    headers = {"Device-Id": MAC, "Client-Id": CLIENT_ID} | headers
    return getattr(Client(enforce_csrf_checks=True), method)(
        path, body, content_type="application/json", headers=headers
    )


def boot(**headers):
    answer = ask(**headers).json()
    return answer["websocket"]["token"], answer.get("activation", {}).get("code")


def open_conversation(token):
    return Client().post("/api/v1/device/conversations", headers={"Authorization": f"Bearer {token}"})


@pytest.fixture
def token(scope):
    token, code = boot()
    pairing.pair(scope, code)
    return token


def test_a_device_shows_a_code_until_it_is_paired(scope):
    first = ask().json()
    code = first["activation"]["code"]
    assert len(code) == 6 and code in first["activation"]["message"] and first["activation"]["challenge"]
    assert first["websocket"] | {"token": ""} == {"url": "ws://testserver/ws/device/", "token": "", "version": 1}
    assert boot() == (first["websocket"]["token"], code)
    assert ask("/ota/activate", {}).status_code == 202
    assert open_conversation(first["websocket"]["token"]).status_code in (401, 403)

    call_command("pair", code, elder=str(scope.elder.pk), stdout=StringIO())
    assert ask("/ota/activate", {}).status_code == 200
    second = ask().json()
    assert set(second) == {"websocket", "server_time"} and second["websocket"] == first["websocket"]
    assert second["server_time"]["timezone_offset"] == 480
    assert second["server_time"]["timestamp"] == pytest.approx(clock.now().timestamp() * 1000, abs=600_000)
    device = Device.objects.get()
    assert (device.kind, device.board, device.firmware) == ("xiaozhi", "esp-vocat", "2.4.2") and device.last_seen_at


@pytest.mark.parametrize(("path", "method"), [("/ota", "post"), ("/ota", "get"), ("/ota/", "get")])
def test_no_spelling_is_redirected(db, path, method):
    assert ask(path, {}, method).status_code == 200


def test_neither_secret_is_stored(token):
    stored = str(Device.objects.values().get())
    assert CLIENT_ID not in stored and token.partition(".")[2] not in stored


def test_knowing_the_mac_address_gains_nothing_and_disturbs_nothing(token, scope):
    before = Device.objects.values().get()
    other_token, code = boot(**{"Client-Id": "a-guess"})
    assert code and other_token != token
    assert open_conversation(other_token).status_code in (401, 403)
    assert ask("/ota/activate", {}, **{"Client-Id": "another-guess"}).status_code == 404
    assert ask(**{"Client-Id": ""}).status_code == 400
    assert Device.objects.values().get(elder=scope.elder) == before
    assert open_conversation(token).status_code == 201


def test_newcomers_are_throttled_but_a_known_device_is_not(db, monkeypatch):
    monkeypatch.setattr(identity, "NEWCOMERS", replace(identity.NEWCOMERS, tries=3))
    real = boot()
    statuses = [ask(**{"Client-Id": f"guess-{n}"}).status_code for n in range(identity.NEWCOMERS.tries)]
    assert statuses[-2:] == [200, 429]
    assert boot() == real


def test_a_code_runs_out(scope):
    _, code = boot()
    Device.objects.update(code_expires_at=clock.now() - timedelta(seconds=1))
    with pytest.raises(ValidationError):
        pairing.pair(scope, code)
    assert pairing.pair(scope, boot()[1]).elder == scope.elder


def test_a_revoked_token_never_works_again(token, scope):
    pairing.revoke(scope, Device.objects.get().pk)
    new_token, code = boot()
    pairing.pair(scope, code)
    assert identity.recognise(token) is None
    assert identity.recognise(new_token).elder == scope.elder


def test_a_boot_closes_what_a_power_cut_left_open(token):
    open_conversation(token)
    assert Conversation.objects.get().ended_at is None
    boot()
    assert Conversation.objects.get().ended_at


@pytest.mark.parametrize("body", ["", "[", "[" * 100_000, "[]", b"\xff", {"board": 3, "application": {"version": []}}])
def test_any_body_will_do(db, body):
    assert ask(body=body, **{"User-Agent": "echoear/1.8.5"}).status_code == 200
    assert Device.objects.values_list("board", "firmware").get() == ("echoear", "1.8.5")


def test_its_labels_are_cut_to_printable_text(db):
    ask(body='{"board": {"type": "a\\u0000\\n\\ud800b"}, "application": {"version": "%s"}}' % ("9" * 999))
    assert Device.objects.values_list("board", "firmware").get() == ("ab", "9" * 60)


def test_the_socket_is_where_the_device_can_reach_it(db, settings):
    settings.ALLOWED_HOSTS = ["192.168.1.20", "127.0.0.1"]
    assert ask(Host="192.168.1.20:8000").json()["websocket"]["url"] == "ws://192.168.1.20:8000/ws/device/"
    settings.PUBLIC_URL = "https://weilu.example.org"
    assert ask(Host="127.0.0.1:8000").json()["websocket"]["url"] == "wss://weilu.example.org/ws/device/"
