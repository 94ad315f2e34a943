"""Schemathesis on our own schema. Its requests go to Django's test client, and each is rolled back."""

import io
import json
import re
from collections import Counter, defaultdict
from datetime import timedelta

import requests
import schemathesis
from django.db import connection, transaction
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode

from core import clock
from core.api.schema import document
from core.models import Access
from core.people import api_tokens, tokens
from core.roster import drafts
from devices.models import Device
from stories.models import StorySentence, StoryThread
from tests.api.clients import Caller, bearer, showing
from tests.roster import files as rosters
from tests.support import furnishings
from tests.support.factories import remembered, talk, told, voiced
from tests.support.furnishings.guide import picture

UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")

CONFIRMED = {"/book/": "printed_thread_id", "/additions": "shared_thread_id", "/voice-": "shared_thread_id"}
"""These routes want a story that is confirmed."""
WORDED = {"text", "content", "title", "name", "wrong", "right", "q", "reason"}


class Family:
    """Signed in as her daughter, or as her device, with a real row for every id that a request can name."""

    def __init__(self, mother, daughter):
        mother.organisation.kind = "care_home"
        mother.organisation.save()
        story, token = told(mother, "车床", "我修过车床。", "师傅姓周。"), tokens.new_token()
        device = Device.objects.create(token_digest=tokens.digest(token), elder=mother, paired_at=clock.now())
        self.daughter, self.device = bearer(daughter), Caller(token)
        self.files = [picture().read(), rosters.as_text(rosters.ROWS), "问：您好吗？\n答：我很好。\n".encode()]
        roster = drafts.begin(daughter.memberships.get(), io.BytesIO(self.files[1]), "roster.csv")
        self.ids = {
            **furnishings.furnish(mother, daughter),
            "organisation_id": mother.organisation_id,
            "elder_id": mother.pk,
            "conversation_id": talk(mother, "今天天气好").pk,
            "memory_id": remembered(mother, "我喜欢散步").pk,
            "thread_id": story.pk,
            "device_id": device.pk,
            "access_id": Access.objects.filter(membership__user=daughter).get().pk,
            "token_id": api_tokens.issue(daughter, "hers")[0].pk,
            "turn_id": voiced(mother, "我老家在宁波").pk,
            "roster_id": roster.pk,
            "kind": "family",
            "number": 1,
        }
        self.opened = self.device.ok("POST", "device/conversations", status=201)["conversation_id"]
        sentences = StorySentence.objects.filter(revision__thread=story).values_list("pk", flat=True)
        self.sentence_ids = list(map(str, sentences))
        self.other_ids = [str(value) for value in self.ids.values() if UUID.fullmatch(str(value))]
        self.code = showing("135790").code
        schema = schemathesis.openapi.from_dict(json.loads(document()))
        self.operations = [found.ok() for found in schema.get_all_operations()]
        self.version = StoryThread.objects.get(pk=story.pk).version
        self.answers = defaultdict(Counter)

    @staticmethod
    def modes_for(operation):
        """Ids are made real, so a request with nothing else in it cannot be invalid."""
        return list(GenerationMode) if len(operation.body) or len(operation.query) else [GenerationMode.POSITIVE]

    def fuzz(self, operation, mode, examples, number):
        takes_input = len(self.modes_for(operation)) > 1

        @seed(number)
        @settings(
            max_examples=examples if takes_input else 1 + examples // 10,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(mode), st.randoms(use_true_random=True))
        def send(case, chance):
            self._send(case, chance)

        try:
            send()
        except (Unsatisfiable, schemathesis.core.control.SkipTest):
            # An operation that takes nothing cannot be sent anything wrong.
            assert mode is GenerationMode.NEGATIVE

    def _send(self, case, chance):
        is_hardware = case.operation.tags == ["hardware"]
        ids = self.ids | ({"conversation_id": self.opened} if is_hardware else {})
        ids["thread_id"] = ids[next((name for part, name in CONFIRMED.items() if part in case.path), "thread_id")]
        for name in case.path_parameters or {}:
            if name in ids and (name.endswith("_id") or chance.random() < 0.7):
                case.path_parameters[name] = str(ids[name])
        if chance.random() < 0.8:
            case.headers["If-Match"] = f'"{self.version}"'
            case.body, case.query = self._made_real(case.body, chance), self._made_real(case.query, chance)
        request = _prepared(case)
        headers = {name: value for name, value in request.headers.items() if name.lower() not in _NOT_PASSED}
        body, kind = request.body or b"", request.headers.get("Content-Type", "application/json")
        caller = self.device if is_hardware else self.daughter
        with transaction.atomic():
            response = caller.generic(request.method, request.path_url, body, kind, headers=headers)
            if response.streaming:
                response.getvalue()
            connection.check_constraints()
            transaction.set_rollback(True)
        self.answers[case.operation.definition.raw["operationId"]][response.status_code] += 1
        assert response.status_code < 500, (request.method, request.path_url, body)

    def _made_real(self, value, chance, name=""):
        """A made-up id, version or file is refused before most of the code is reached."""
        if isinstance(value, dict):
            return {key: self._made_real(part, chance, key) for key, part in value.items()}
        if isinstance(value, list):
            return [self._made_real(part, chance, name) for part in value]
        if isinstance(value, str) and UUID.fullmatch(value):
            fitting = self.sentence_ids if name in ("id", "sentence_ids") else self.other_ids
            return str(self.ids[name]) if name in self.ids else chance.choice(fitting)
        if isinstance(value, schemathesis.transport.serialization.Binary):
            return type(value)(chance.choice(self.files))
        if type(value) is int and re.search("version|revision", name):
            return self.version
        if isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\d", value) and chance.random() < 0.5:
            return f"{clock.now() + timedelta(days=chance.randint(-3, 3)):%F}{value[10:]}"
        if isinstance(value, str) and name in WORDED:
            return chance.choice(("", "", "王德发", "我修过车床")) + value
        return self.code if name == "code" and isinstance(value, str) else value


_NOT_PASSED = {"authorization", "cookie", "content-type", "content-length"}


def _prepared(case):
    parts = case.as_transport_kwargs(base_url="http://testserver")
    wanted = ("method", "url", "headers", "params", "data", "json", "files")
    return requests.Request(**{name: parts[name] for name in wanted if name in parts}).prepare()
