"""Every operation in the schema, tried by people who should get nothing from it."""

import io
import json
import re
from uuid import uuid4
from zipfile import ZipFile

import pytest

from core import clock
from core.api.schema import document
from core.models import Access, AuditEvent, Role
from core.people import api_tokens
from tests.api.clients import Caller, bearer, device
from tests.support import furnishings
from tests.support.factories import ElderFactory, UserFactory, caregiver, remembered, talk, told, voiced

OWNERS_ONLY = {"export_subject", "list_audit_events", "list_caregivers"}
EDITS = {"confirm_memory", "correct_memory", "delete_memory", "revise_story", "confirm_story", "reject_story"}
OWNERS_ONLY |= {name for name, purpose in furnishings.API_PURPOSES.items() if purpose == "manage"}
EDITS |= {name for name, purpose in furnishings.API_PURPOSES.items() if purpose in ("edit", "care")}
BROKEN = b"{"


@pytest.fixture
def operations(mother, daughter):
    ids = {
        **furnishings.furnish(mother, daughter),
        "organisation_id": mother.organisation_id,
        "elder_id": mother.pk,
        "conversation_id": talk(mother, "今天天气好").pk,
        "memory_id": remembered(mother, "我喜欢散步").pk,
        "thread_id": told(mother, "车床", "我修过车床。").pk,
        "device_id": device(elder=mother, paired_at=clock.now()).pk,
        "access_id": Access.objects.get().pk,
        "token_id": api_tokens.issue(daughter, "hers")[0].pk,
        "turn_id": voiced(mother, "我老家在宁波").pk,
        "roster_id": uuid4(),
        "kind": "family",
        "number": 1,
    }
    return [
        (spec["operationId"], method.upper(), path.removeprefix("/api/v1/").format(**ids), re.findall("{(.+?)}", path))
        for path, methods in json.loads(document())["paths"].items()
        for method, spec in methods.items()
        # These take a device's token alone, and have their own tests.
        if spec["tags"] != ["hardware"]
    ]


def unpacked(response):
    if not response.streaming:
        return response.content
    with ZipFile(io.BytesIO(response.getvalue())) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def about_her(operations):
    return [found[:3] for found in operations if set(found[3]) - {"organisation_id", "token_id", "roster_id"}]


def test_a_stranger_is_asked_to_sign_in(operations):
    assert len(operations) > 35
    for name, method, path, _ in operations:
        if name != "create_token":
            for caller in Caller(), Caller("made-up"):
                caller.refused(401, method, path, BROKEN)


@pytest.mark.parametrize("staff", [False, True])
def test_another_organisation_and_ops_staff_find_nothing(operations, staff):
    user = UserFactory(is_staff=True, is_superuser=True) if staff else caregiver(ElderFactory())
    by_session = Caller()
    by_session.force_login(user)
    by_session.cookies["csrftoken"] = csrf = "a" * 32
    for caller in bearer(user), by_session:
        for _, method, path, arguments in operations:
            if arguments:
                caller.refused(404, method, path, BROKEN, X_CSRFToken=csrf)


def test_another_family_of_her_organisation_finds_nothing(mother, operations):
    neighbour = ElderFactory(organisation=mother.organisation)
    caller = bearer(caregiver(neighbour))
    for _, method, path in about_her(operations):
        caller.refused(404, method, path, BROKEN)
    assert [subject["id"] for subject in caller.results("subjects")] == [str(neighbour.pk)]


def test_her_rows_cannot_be_reached_under_ones_own_elder(mother, operations):
    neighbour = ElderFactory(organisation=mother.organisation)
    caller = bearer(caregiver(neighbour))
    for name, method, path in about_her(operations):
        if name in {"revoke_device", "remove_caregiver"}:
            caller.refused(404, method, path.replace(str(mother.pk), str(neighbour.pk)))


@pytest.mark.parametrize("role", [Role.READER, Role.EDITOR])
def test_a_role_does_no_more_than_it_allows(mother, operations, role):
    caller, changes = bearer(caregiver(mother, role)), AuditEvent.objects.count()
    for name, method, path in about_her(operations):
        if method == "GET" and name not in OWNERS_ONLY and (role == Role.EDITOR or name not in EDITS):
            response = caller.send(method, path)
            assert response.status_code == 200 and "no-store" in response["Cache-Control"]
        elif furnishings.API_PURPOSES.get(name) != "view" and (role == Role.READER or name not in EDITS):
            caller.refused(403, method, path, BROKEN)
    caller.refused(403, "POST", f"organisations/{mother.organisation_id}/invitations")
    assert AuditEvent.objects.count() == changes


@pytest.mark.parametrize("kind", ["conversations", "family"])
def test_withdrawing_consent_hides_her_words_everywhere(api, mother, operations, kind):
    def everything():
        bodies = [unpacked(api.send("GET", path)) for _, method, path in about_her(operations) if method == "GET"]
        return b"".join(bodies).decode(errors="replace")

    assert re.search("散步", everything())
    api.ok("DELETE", f"subjects/{mother.pk}/consents/{kind}", status=204)
    assert not re.search("天气|散步|车床|OggS", everything())
