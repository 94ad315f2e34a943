from datetime import timedelta

import pytest

from companion.hints.models import Hint
from core import clock, consents
from core.models import Consent
from devices.models import Device
from tests.hints.conftest import CHANGED, DECLINED, FINISHED, STORY
from tests.support.factories import ElderFactory


class Hardware:
    def __init__(self, post):
        self.post, self.id = post, post().json()["conversation_id"]
        for sequence, text in enumerate(STORY):
            assert self.uploads(sequence, text) is None

    def uploads(self, sequence, text, speaker="elder", **fields):
        subtitle = {"sequence": sequence, "speaker": speaker, "text": text, **fields}
        return self.post(f"/{self.id}/subtitles", subtitles=[subtitle]).json().get("hint")

    def answers(self, revision, outcome):
        return self.post(f"/{self.id}/hints/{revision}", outcome=outcome).status_code


@pytest.fixture
def device(switched_on, post):
    return Hardware(post)


def fates():
    return list(Hint.objects.order_by("revision").values_list("fate", flat=True))


def test_a_hint_comes_with_each_upload_until_it_is_acknowledged(device):
    hint = device.uploads(4, DECLINED)
    assert (hint["conversation_id"], hint["revision"], hint["based_on_turn"]) == (device.id, 1, 4)
    assert hint["trigger"] == "refusal" and hint["text"].endswith('"麻将"') and 0 < hint["expires_in_ms"] <= 90_000
    for again in device.uploads(4, DECLINED), device.uploads(5, "好的。", "companion"):
        assert (again["revision"], again["expires_at"]) == (1, hint["expires_at"])
    assert [device.answers(1, "applied"), device.answers(1, "failed"), device.answers(2, "applied")] == [204, 204, 404]
    assert device.uploads(4, DECLINED) is None and fates() == ["applied"]


def test_a_stale_hint_is_dropped(device):
    device.uploads(4, FINISHED)
    assert device.uploads(8, CHANGED)["revision"] == 2
    assert device.uploads(6, DECLINED)["based_on_turn"] == 8, "a subtitle that comes late makes no hint"
    with clock.at(clock.now() + timedelta(minutes=2)):
        assert device.uploads(9, "是吗。", "companion") is None
        assert device.uploads(10, "这个我不想说了", offset_ms=5000) is None, "it was said too long ago"
    assert fates() == ["overtaken", "expired", "expired"]


def test_a_vendor_that_takes_no_updates_is_recorded_and_sent_no_more(device):
    device.answers(device.uploads(4, FINISHED)["revision"], "unsupported")
    assert device.uploads(6, CHANGED) is None and fates() == ["unsupported", "unsupported"]


def test_no_hint_without_the_switch(post):
    assert Hardware(post).uploads(4, FINISHED) is None and not fates()


def test_no_hint_for_a_vendor_that_has_lost_her_consent(device, managing):
    consents.withdraw(managing, Consent.Kind.PROVIDERS)
    assert device.uploads(4, DECLINED) is None


def test_a_rebound_device_cannot_answer_for_the_former_elder(device, mother):
    device.uploads(4, FINISHED)
    Device.objects.update(elder=ElderFactory(organisation=mother.organisation))
    assert device.answers(1, "applied") == 404 and fates() == ["waiting"]
