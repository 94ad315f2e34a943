"""Enrolment, consent, people, devices, export and erasure."""

from core.models import Elder, Turn
from tests.api.clients import bearer, error_of, showing
from tests.support.factories import UserFactory, remembered


def test_enrolling_says_whether_her_dialect_is_heard(api):
    home = api.ok("POST", "organisations", {"name": "松鹤园", "kind": "care_home"}, 201)
    assert api.results("organisations")[-1] == api.ok("GET", f"organisations/{home['id']}") == home
    made = api.ok("POST", f"organisations/{home['id']}/subjects", {"name": "陈伯", "dialect": "hakka"}, 201)
    assert (made["dialect_fit"], made["role"], made["organisation_id"]) == ("none", "owner", home["id"])
    assert api.results(f"subjects/{made['id']}/consents") == []
    changed = api.ok("PATCH", f"subjects/{made['id']}", {"dialect": "english", "birth_year": 1941})
    assert changed == made | {"dialect": "english", "dialect_fit": "good", "birth_year": 1941}
    assert api.results("subjects")[-1] == api.ok("GET", f"subjects/{made['id']}") == changed


def test_bad_settings_are_named_and_change_nothing(api, mother):
    body = {"name": "新名字", "time_zone": "Mars/Olympus", "birth_year": 1200}
    assert set(api.refused(400, "PATCH", f"subjects/{mother.pk}", body)["fields"]) == {"time_zone", "birth_year"}
    assert Elder.objects.get().name == mother.name


def test_consent_is_withdrawn_granted_and_audited(api, mother, daughter):
    consents = f"subjects/{mother.pk}/consents"
    api.ok("DELETE", f"{consents}/audio", status=204)
    assert "audio" not in [consent["kind"] for consent in api.results(consents)]
    granted = api.ok("PUT", f"{consents}/audio", {"basis": "representative"})
    assert granted["recorded_by"]["id"] == str(daughter.pk)
    assert granted in api.results(consents)
    api.refused(404, "DELETE", f"{consents}/audoi")
    events = api.results(f"subjects/{mother.pk}/audit-events")
    assert [(event["action"], event["actor"]["name"]) for event in events] == [
        ("consent.granted", "小芳"),
        ("consent.withdrawn", "小芳"),
    ]


def test_a_relative_is_invited_once_and_removed(api, client, mother):
    subject = f"subjects/{mother.pk}"
    invitation = api.ok("POST", f"{subject}/invitations", {"role": "reader"}, 201)
    assert client.get(invitation["link"]).status_code == 200
    token = {"token": invitation["token"]}
    son = bearer(UserFactory())
    assert son.ok("POST", "invitations/accept", token)["subject_id"] == str(mother.pk)
    bearer(UserFactory()).refused(404, "POST", "invitations/accept", token)
    assert son.ok("GET", subject)["role"] == "reader"
    hers, his = api.results(f"{subject}/caregivers")
    assert his["sees_health"] is False
    assert "only main caregiver" in api.refused(400, "DELETE", f"{subject}/caregivers/{hers['id']}")["message"]
    api.ok("DELETE", f"{subject}/caregivers/{his['id']}", status=204)
    son.refused(404, "GET", subject)


def test_an_invited_family_joins_and_sees_no_elder(api, mother):
    invitation = api.ok("POST", f"organisations/{mother.organisation_id}/invitations", status=201)
    neighbour = bearer(UserFactory())
    assert neighbour.ok("POST", "invitations/accept", {"token": invitation["token"]})["subject_id"] is None
    assert [found["is_owner"] for found in neighbour.results("organisations")] == [False]
    assert neighbour.results("subjects") == []


def test_a_device_is_paired_and_revoked(api, mother):
    devices = f"subjects/{mother.pk}/devices"
    showing("123456")
    paired = api.ok("POST", devices, {"code": "123 456", "name": "客厅"}, 201)
    assert api.results(devices) == [paired]
    api.ok("DELETE", f"{devices}/{paired['id']}", status=204)
    assert api.results(devices) == []


def test_guessing_a_pairing_code_is_throttled(api, mother):
    for _ in range(10):
        api.refused(400, "POST", f"subjects/{mother.pk}/devices", {"code": "000000"})
    response = api.send("POST", f"subjects/{mother.pk}/devices", {"code": "000000"})
    error_of(response, 429)
    assert int(response["Retry-After"]) > 0


def test_she_is_exported_and_erased(api, mother):
    subject = f"subjects/{mother.pk}"
    remembered(mother, "我喜欢散步")
    assert api.ok("GET", f"{subject}/export")["memories"][0]["sources"][0]["quote"] == "我喜欢散步"
    api.ok("DELETE", f"{subject}/words", status=204)
    assert not Turn.objects.exists()
    assert api.ok("GET", f"{subject}/export")["memories"] == []
    api.ok("DELETE", subject, status=204)
    assert not Elder.objects.exists()
