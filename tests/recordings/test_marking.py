import io
import re

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from companion.imports.audio import views
from companion.imports.audio.models import Passage
from core import consents
from core.access import Purpose, access_elder
from memory.models import Memory
from providers.sound import audio
from tests.api.clients import bearer
from tests.portal.family import url
from tests.support.recordings import HER_VOICE, HIS_VOICE

HIS, HERS = "我最喜欢吃榴莲。", "我平常晚上喜欢出去散步。"
BY_TURNS = (HIS_VOICE, HER_VOICE)


@pytest.fixture
def client(family):
    client = Client(headers={"accept-language": "en"})
    client.force_login(family.daughter)
    return client


def passage_ids():
    return [str(pk) for pk in Passage.objects.values_list("pk", flat=True)]


def test_the_interviewers_words_and_unmarked_ones_are_never_hers(family, client):
    source = family.transcribed(HIS, HERS, "我在银行上班。", voices=BY_TURNS, pause=0.6)
    voices, (his, hers, _unmarked) = url("import_voices", family.elder, source.pk), passage_ids()
    assert client.get(url("import", family.elder, source.pk)).url == voices
    assert "Mark at least one" in client.post(voices, {"recorded": "2009"}).text
    marked = client.post(
        url("import_marking", family.elder, source.pk), {his: "other", hers: "hers", "then": 3}, follow=True
    )
    assert "Not marked yet: 1." in marked.text
    assert "Look them over" in client.post(voices, {"recorded": "2009", "alone": ""}).text
    client.post(voices, {"recorded": "2009"})
    assert family.worked_on(source).state == "done"
    assert [(turn.speaker, turn.said_at.year) for turn in family.turns()] == [
        ("other", 2009),
        ("elder", 2009),
        ("other", 2009),
    ]
    hers_said = family.turns()[1]
    transcript = client.get(url("conversation", family.elder, hers_said.conversation_id)).text
    assert f"0:{hers_said.audio_start_ms // 1000:02} into the recording" in transcript
    remembered = "".join(Memory.objects.values_list("content", flat=True))
    assert "散步" in remembered and not re.search("榴莲|银行", remembered)
    assert client.get(url("import_passage_sound", family.elder, source.pk, hers)).status_code == 404


def test_later_passages_are_suggested_from_the_first_and_count_only_once_saved(family, client, monkeypatch):
    monkeypatch.setattr(views, "FIRST_PAGE", 8)
    source = family.transcribed(*[HIS, HERS] * 6, voices=BY_TURNS, pause=0.6)
    page, truth = (
        url("import_marking", family.elder, source.pk),
        dict(zip(passage_ids(), ["other", "hers"] * 6, strict=True)),
    )
    ticked = re.compile(r'name="([\w-]+)" value="(\w+)" checked')
    assert not ticked.search(client.get(page).text)
    second = client.post(page, dict(list(truth.items())[:8]) | {"then": 8}, follow=True)
    assert ticked.findall(second.text) == list(truth.items())[8:]
    assert Passage.objects.filter(hers=None).count() == 4
    assert "9–12 of 12" in client.get(page).text


def test_a_passage_plays_with_her_consent_unless_it_holds_a_secret(family, client):
    source = family.transcribed(HERS, "我的银行卡密码是583920。")
    plain, secret = (url("import_passage_sound", family.elder, source.pk, pk) for pk in passage_ids())
    whole = client.get(plain).content
    assert len(audio.decode(whole).samples) > 16_000
    assert client.get(plain, headers={"Range": "bytes=10-99"}).content == whole[10:100]
    assert client.get(f"{plain}?format=wav").content.startswith(b"RIFF")
    assert client.get(secret).status_code == 404
    assert "583920" not in client.get(url("import_marking", family.elder, source.pk)).text
    consents.withdraw(access_elder(family.daughter, family.elder.pk, Purpose.MANAGE), "audio")
    assert client.get(plain).status_code == 404


def test_voices_are_marked_through_the_api(family):
    source, api = family.transcribed(HIS, HERS, voices=BY_TURNS), bearer(family.daughter)
    address = f"subjects/{family.elder.pk}/imports/{source.pk}"
    marks = [{"id": each["id"], "hers": each["text"] == HERS} for each in api.results(f"{address}/passages")]
    api.ok("PATCH", f"{address}/passages", {"marks": marks}, status=204)
    family.confirmed(source, alone=False)
    assert [turn.text for turn in family.turns() if turn.speaker == "elder"] == [HERS]
    api.refused(409, "PATCH", f"{address}/passages", {"marks": marks})


@pytest.mark.parametrize(
    ("lines", "voices", "has_company"),
    [
        ([HIS, HERS] * 2, BY_TURNS, True),
        (["您小时候住在哪里？", HERS] * 2, (HER_VOICE,), True),
        (["你知道吗？", HERS, HERS, HERS], (HER_VOICE,), False),
    ],
)
def test_the_command_stops_where_she_seems_to_have_company(family, tmp_path, lines, voices, has_company):
    (tape := tmp_path / "tape.wav").write_bytes(family.tape(*lines, voices=voices, pause=0.6))
    command = ("import", str(tape), "--elder", str(family.elder.pk))
    if has_company:
        with pytest.raises(CommandError, match="Mark the voices in the portal: http"):
            call_command(*command, stderr=io.StringIO())
        assert not family.turns()
    call_command(*command, *["--alone"] * has_company, stdout=io.StringIO(), stderr=io.StringIO())
    assert {turn.speaker for turn in family.turns()} == {"elder"}
