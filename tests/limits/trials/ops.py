"""Releases, support and Viking."""

import json
from unittest import mock

import httpx2
from django.core.exceptions import ValidationError
from django.test import Client

from core import clock
from memory.search.models import Article
from opsconfig.evaluation.models import Listening
from opsconfig.models import PersonaVersion
from opsconfig.publishing import checkpoints, validation
from providers.viking import port, wire
from tests.api.clients import device
from tests.limits.home import last_of, words
from tests.limits.table import trial
from tests.support.factories import UserFactory


def is_valid(check, field=None):
    try:
        check()
    except ValidationError as refusal:
        assert field is None or list(refusal.message_dict) == [field]
        return False
    return True


@trial("opsconfig.models.bundles.LONGEST_RULES")
def rules(home, length):
    others = [field.name for field in PersonaVersion._meta.fields if field.name != "rules"]
    return is_valid(lambda: PersonaVersion(rules=words(length)).clean_fields(others), "rules")


def in_a_form(model, field):
    return lambda home, length: is_valid(lambda: model._meta.get_field(field).formfield().clean(words(length)))


trial("memory.search.models.MAX_ARTICLE")(in_a_form(Article, "text"))
trial("opsconfig.evaluation.models.LONGEST_NOTE")(in_a_form(Listening, "note"))


@trial("opsconfig.publishing.validation.DEEPEST")
def nesting(home, depth):
    return not validation._body_fault('{"a":' * depth + "1" + "}" * depth)


@trial("opsconfig.publishing.checkpoints.LARGEST_FILE")
def checkpoint(home, size):
    signed = {"actor": UserFactory(is_staff=True, is_superuser=True), "reason": "A trial"}
    file = checkpoints.as_file(checkpoints.save(**signed)).ljust(size)
    return is_valid(lambda: checkpoints.draft_from(file, **signed))


@trial("devices.admin.MOST_MOVED")
def grouping(home, count):
    (client := Client()).force_login(UserFactory(is_staff=True, is_superuser=True))
    chosen = [device(elder=home.mother, paired_at=clock.now()).pk for _ in range(count)]
    page = client.post("/admin/devices/device/", {"action": "put_in_group", "_selected_action": chosen}, follow=True)
    assert page.status_code == 200
    return "devicegroup" in page.request["PATH_INFO"]


@trial("core.support.grants.MOST_HOURS")
def grant(home, seconds):
    return home.takes("POST", "/support-grants", {"hours": -(-seconds // 3600)})


@trial("core.support.grants.MOST_LIVE", counts_up=True)
def grants(home, count):
    return last_of(count, lambda _: home.takes("POST", "/support-grants", {"hours": 1}))


@trial("providers.viking.wire.MOST_BYTES")
async def vikings_answer(home, size):
    answer = httpx2.Response(200, content=json.dumps({"code": 0, "data": {}}).encode().ljust(size))
    client = httpx2.AsyncClient(transport=httpx2.MockTransport(lambda request: answer))
    store = mock.Mock(url="http://viking.invalid", collection="c", project="p", api_key="k")
    with mock.patch.object(wire, "_http", lambda: client):
        try:
            return await wire.post(store, "search", {}, 300) == {}
        except port.Uncertain:
            return False
