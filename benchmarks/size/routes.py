"""Every address that answers a GET, for each kind of viewer. They come from the URL map, so none is forgotten."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from typing import Any, NamedTuple

from django.contrib import admin
from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.test import Client
from django.urls import URLPattern, URLResolver, get_resolver, reverse
from django.utils.http import urlencode

from config.home import home
from core.models import Access, Elder, Role, Turn, User, Ward
from core.people import tokens
from core.work import jobs
from devices.browser.own import COOKIE
from devices.models import Device
from memory.models import Memory
from stories.models import StoryThread

# By name, so that mypy does not follow it into the tests.
furnishings = import_module("tests.support.furnishings")

ARGUMENT = re.compile(r"<(?:\w+:)?(\w+)>")
WHOLE = re.compile("export|archive$|speech|healthz|api/v1/(schema|docs)")
"""Downloads of everything, and what has nothing to do with her data."""
ASKED = {"search": {"q": "桂花糕"}, "recall": {"q": "桂花糕"}}
"""By the last part of the route."""


class Address(NamedTuple):
    route: str
    path: str
    browser: Client


def of_elder(handle: str) -> Iterator[Address]:
    """What her daughter opens, in the portal and through the API, and what she opens herself."""
    elder = Elder.objects.get(handle=handle)
    access = Access.objects.filter(elder=elder, role=Role.OWNER).earliest("created_at")
    browser, ids = _browser(access.membership.user), _ids(elder, access)
    token = tokens.new_token()
    Device.objects.filter(pk=ids["device_id"]).update(token_digest=tokens.digest(token))
    browser.cookies[COOKIE] = token
    for route, name in _routes():
        named = furnishings.PAGES.get(name or "", ())[1:] if route.startswith("elders/") else ()
        particular = dict(zip(ARGUMENT.findall(route)[1:], (ids[key] for key in named), strict=False))
        if not route.startswith("admin/") and (path := _filled(route, {**ids, **particular})):
            yield Address(route, path, browser)


def of_care_homes() -> tuple[Iterator[Address], Iterator[Address]]:
    """What is about no one elder, as the managers of the largest home and of the smallest see it."""
    managers = list(User.objects.filter(name__startswith="manager").order_by("created_at"))
    return _of_manager(managers[0]), _of_manager(managers[-1])


def _of_manager(user: User) -> Iterator[Address]:
    ward = Ward.objects.filter(organisation__memberships__user=user).earliest("created_at")
    browser, ids = _browser(user), {"organisation_id": ward.organisation_id, "ward_id": ward.pk}
    for route, _name in _routes():
        if not route.startswith(("admin/", "talk/")) and (path := _filled(route, ids)):
            yield Address(route, path, browser)


def of_admin() -> Iterator[Address]:
    """Each plain page, a row of each list, and a search of it."""
    operator = User.objects.get_or_create(email="ops@example.org", is_staff=True, is_superuser=True)[0]
    browser = _browser(operator)
    for route, _name in _routes():
        if route.startswith("admin/") and "autocomplete" not in route and (path := _filled(route, {})):
            yield Address(route, path, browser)
    for model, pages in admin.site._registry.items():
        listing = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        for key in model._default_manager.order_by().values_list("pk", flat=True)[:1]:
            yield Address(f"{listing[1:]}<id>/change/", f"{listing}{key}/change/", browser)
            if pages.search_fields:
                yield Address(f"{listing[1:]}?q=", f"{listing}?q={key}", browser)


def _ids(elder: Elder, access: Access) -> dict[str, Any]:
    turn = Turn.objects.filter(conversation__elder=elder).exclude(recording=None).latest("said_at")
    return {
        **_furnished(elder, access.membership.user),
        "organisation_id": elder.organisation_id,
        "elder_id": elder.pk,
        "access_id": access.pk,
        "conversation_id": turn.conversation_id,
        "turn_id": turn.pk,
        "memory_id": Memory.objects.filter(elder=elder, status=Memory.Status.ACTIVE).earliest("said_at").pk,
        "thread_id": StoryThread.objects.filter(elder=elder).earliest("created_at").pk,
        "device_id": Device.objects.filter(elder=elder).earliest("created_at").pk,
        "number": 1,
    }


def _furnished(elder: Elder, daughter: User) -> dict[str, Any]:
    """One of everything that the tests know of, added once."""
    note = home() / f"{elder.handle}.json"
    known = json.loads(note.read_text()) if note.exists() else {}
    for module in furnishings.MODULES:
        if module.__name__ not in known:
            with transaction.atomic():
                known[module.__name__] = module.furnish(elder, daughter)
            note.write_text(json.dumps(known, cls=DjangoJSONEncoder))
    jobs.drain(elder)
    return {name: value for ids in known.values() for name, value in ids.items()}


def _routes(patterns: Sequence[URLPattern | URLResolver] = (), before: str = "") -> Iterator[tuple[str, str | None]]:
    for pattern in patterns or get_resolver().url_patterns:
        route = before + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from _routes(pattern.url_patterns, route) if pattern.url_patterns else ()
        elif not (WHOLE.search(route) or re.search(r"[\^$]", route)):
            yield route, pattern.name


def _filled(route: str, ids: Mapping[str, Any]) -> str | None:
    if not set(ARGUMENT.findall(route)) <= set(ids):
        return None
    asked = ASKED.get(route.rstrip("/").rpartition("/")[2], {})
    return "/" + ARGUMENT.sub(lambda found: str(ids[found[1]]), route) + f"?{urlencode(asked)}" * bool(asked)


def _browser(user: User) -> Client:
    browser = Client(HTTP_HOST="localhost", raise_request_exception=False)
    browser.force_login(user)
    return browser
