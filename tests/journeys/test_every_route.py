"""Every route and socket, walked by people who must get nothing of hers. A new route is walked without being named."""

import re

import pytest
from asgiref.sync import async_to_sync
from channels.testing import WebsocketCommunicator
from django.apps import apps
from django.contrib.sessions.models import Session
from django.test import Client
from django.urls import URLResolver, get_resolver
from django_otp.plugins.otp_totp.models import TOTPDevice

from core.models import Attempt, Consent, Elder, User
from core.people import api_tokens, tokens
from devices import routing
from devices.models import Device
from tests.portal.family import settled_family
from tests.support.factories import ElderFactory, caregiver, voiced

HER_WORDS = re.compile("林秀英|阿英姐|车床|散步|年糕|越剧|宁波|客厅的平板")
HERS = ("elder_id", "conversation_id", "turn_id", "memory_id", "thread_id", "device_id", "access_id", "token_id")
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
ARGUMENT = re.compile(r"<(?:\w+:)?(\w+)>|\(\?P<(\w+)>[^)]*\)")


def routes(resolver=None, prefix=""):
    for entry in (resolver or get_resolver()).url_patterns:
        route = prefix + str(entry.pattern).strip("^$")
        yield from routes(entry, route) if isinstance(entry, URLResolver) else [route]


def arguments_of(route):
    return {plain or regex for plain, regex in ARGUMENT.findall(route)}


def filled(route, values):
    return "/" + ARGUMENT.sub(lambda found: str(values.get(found[1] or found[2], "1")), route)


def methods_for(route):
    if route.endswith(("signout/", "logout/")):
        return ["GET"]  # Signing out would turn the rest of the walk into a stranger's.
    return METHODS if route.startswith("api/") else METHODS[:2]


def her_rows(walker):
    """Tries, sessions and unpaired devices come of the walk itself, and the walker may change her own account."""
    tables = {model: model._base_manager.all() for model in apps.get_models() if model not in (Attempt, Session)}
    tables[Device] = Device.objects.exclude(elder=None)
    if walker:
        tables |= {User: User.objects.exclude(pk=walker.pk), TOTPDevice: TOTPDevice.objects.exclude(user=walker)}
    return {(model.__name__, str(row)) for model, rows in tables.items() for row in rows.values_list()}


@pytest.fixture
def family(transactional_db):
    family = settled_family()
    Elder.objects.update(address="阿英姐")
    Consent.objects.create(elder=family.elder, kind="audio", basis="own")
    turn = voiced(family.elder, "我老家在宁波。")
    family.ids = {
        **family.furnished,
        "organisation_id": family.elder.organisation_id,
        "elder_id": family.elder.pk,
        "conversation_id": turn.conversation_id,
        "turn_id": turn.pk,
        "memory_id": family.memory.pk,
        "thread_id": family.thread.pk,
        "device_id": family.device.pk,
        "access_id": family.brother.pk,
        "token_id": api_tokens.issue(family.daughter, "hers")[0].pk,
        "object_id": family.elder.pk,
        "kind": "family",
    }
    return family


def outsider(who, family):
    """A signed-in user with an elder and a paired device of her own; or nobody."""
    if who == "stranger":
        return None, None
    where = {"organisation": family.elder.organisation} if who == "another family" else {}
    own = ElderFactory(name="王桂兰", **where)
    user = caregiver(own, name="王小明")
    user.memberships.update(is_owner=who != "another family")
    return user, own


@pytest.mark.parametrize("who", ["stranger", "another organisation", "another family"])
def test_no_route_or_socket_gives_or_changes_anything_of_hers(family, who):
    user, own = outsider(who, family)
    client, walked = Client(), 0
    if user:
        client.force_login(user)
    before = her_rows(user)
    for route in routes():
        arguments = arguments_of(route)
        forbidden = arguments & {
            *HERS,
            *(name for name in family.furnished if name.endswith("_id")),
            *(["organisation_id"] if who != "another family" else []),
        }
        attempts = [family.ids]
        if own and "elder_id" in arguments and len(forbidden) > 1:
            attempts.append(family.ids | {"elder_id": own.pk})
        for method in methods_for(route):
            for ids in attempts:
                response = client.generic(method, filled(route, ids), "{}", "application/json")
                walked += 1
                where = f"{method} {route}"
                assert not HER_WORDS.search(response.content.decode(errors="replace")), where
                assert response.status_code < 500 or route == "healthz", where
                if forbidden or (route.startswith("admin/") and not route.endswith(("login/", "logout/"))):
                    assert is_turned_away(response, under_her_own=ids is not family.ids), where
    assert walked > 500
    assert her_rows(user) ^ before == set()

    cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in client.cookies.items())
    sockets = [str(entry.pattern) for entry in routing.sockets.routes]
    assert len(sockets) > 1
    for path in sockets:
        for secret in ("", str(family.device.pk), family.device.token_digest, tokens.new_token()):
            headers = {"host": "localhost", "origin": "http://localhost", "authorization": f"Bearer {secret}"}
            headers["cookie"] = f"{cookies}; weilu_device={secret}"
            assert not async_to_sync(begins_a_call)(f"/{path}", headers), path


def is_turned_away(response, under_her_own):
    if response.status_code == 302:
        return response.url.startswith(("/signin/", "/admin/login/")) or response.url == "/talk/"
    # Under her own elder, the method or the body may be refused before the row is looked for.
    return response.status_code in (401, 404, 405, *([400] if under_her_own else []))


async def begins_a_call(path, headers):
    socket = WebsocketCommunicator(routing.sockets, path, [(k.encode(), v.encode()) for k, v in headers.items()])
    accepted, _ = await socket.connect(timeout=30)
    await socket.disconnect(timeout=30)
    return accepted
