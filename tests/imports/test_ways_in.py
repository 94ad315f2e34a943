"""The portal, the API and the command line."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from companion.imports import transcripts
from companion.imports.models import Import
from core.models import Role, Speaker, Turn
from core.work import jobs
from tests.api.clients import bearer, error_of
from tests.imports.samples import A1, A2, Q1, TIMED, UNTIMED
from tests.portal.family import url
from tests.support.factories import caregiver, talk


def upload(text, encoding="utf-8", name="访谈.txt"):
    return {"file": SimpleUploadedFile(name, text if isinstance(text, bytes) else text.encode(encoding))}


def hers():
    return [turn.text for turn in Turn.objects.filter(speaker=Speaker.ELDER, kind="import")]


def test_from_upload_to_undo_in_the_portal(client, mother):
    text = UNTIMED["names"].replace("小芳", "<b>小芳")
    page = client.post(url("imports", mother), upload(text, "gb18030"), follow=True)
    source = Import.objects.get()
    assert Q1 in page.text and "<b>" not in page.text and " checked" not in page.text and not Turn.objects.exists()
    preview, again = url("import_preview", mother, source.pk), url("reread_import", mother, source.pk)
    assert "cannot be read as UTF-8" in client.post(again, {"encoding": "utf-8"}).text
    assert A1 not in client.post(again, {"encoding": "mac_roman"}, follow=True).text
    assert A1 in client.post(again, {"encoding": "gb18030"}, follow=True).text
    assert "Choose which of the speakers" in client.post(preview, {"recorded": "2019"}).text
    for written, complaint in (("05/03/2019", "Write the year first"), ("2999", "Give a date that has passed")):
        assert complaint in client.post(preview, {"speakers": 0, "recorded": written}).text
    for _ in range(2):
        assert "Being imported" in client.post(preview, {"speakers": 0, "recorded": "民國108年5月"}, follow=True).text
    jobs.drain(mother)
    assert hers() == [A1, A2] and f"{Turn.objects.first().said_at:%Y-%m}" == "2019-05"
    assert client.get(url("import_original", mother, source.pk)).content == text.encode("gb18030")
    assert "imported before" in client.post(url("imports", mother), upload(text), follow=True).text
    client.post(url("undo_import", mother, source.pk))
    assert not Turn.objects.exists() and client.get(url("import_original", mother, source.pk)).status_code == 404


def test_a_refused_file_is_named_and_not_kept(client, mother, monkeypatch):
    monkeypatch.setattr(transcripts.Transcripts, "largest", 1024 * 1024)
    for data, message in ((b"%PDF-1.4", "is a PDF"), (b"", "no words"), (b"a" * 1_100_000, "larger than 1 MB")):
        assert message in client.post(url("imports", mother), upload(data)).text
    assert not Import.objects.exists()


def test_the_api_offers_the_same(mother):
    api, path = bearer(caregiver(mother, Role.EDITOR)), f"subjects/{mother.pk}/imports"
    assert error_of(api.post(f"/api/v1/{path}", upload(b"%PDF-1.4")), 400)["code"] == "pdf"
    made = api.post(f"/api/v1/{path}", upload(TIMED["otter"])).json()
    one = f"{path}/{made['id']}"
    assert [each["name"] for each in made["preview"]["speakers"]] == ["Unknown Speaker", "Speaker 1"]
    assert bearer(caregiver(mother, Role.READER)).ok("GET", one)["preview"] is None
    assert api.ok("PATCH", one, {"encoding": "utf-8"})["layout"] == "timed"
    assert "recorded" in api.refused(400, "POST", f"{one}/confirm", {"speakers": ["Unknown Speaker"]})["fields"]
    api.ok("POST", f"{one}/confirm", {"speakers": ["Unknown Speaker"], "recorded": "2019"})
    jobs.drain(mother)
    assert api.ok("GET", one)["state"] == "done" and hers() == [A1, A2]
    assert api.post(f"/api/v1/{path}", upload(TIMED["otter"])).status_code == 200
    bearer(caregiver(mother, Role.EDITOR)).refused(403, "DELETE", one)
    assert api.ok("DELETE", one)["state"] == "undone" and not hers()


@pytest.fixture
def command(mother, tmp_path):
    def command(text, *options):
        (path := tmp_path / "talk.txt").write_text(text, "utf-8")
        call_command(
            "import", str(path), "--elder", str(mother.pk), *options, stdout=(out := io.StringIO()), stderr=out
        )
        return out.getvalue()

    return command


def test_the_command_lists_the_speakers_when_it_cannot_tell(command):
    for options in ((), ("--speaker", "外婆")):
        with pytest.raises(CommandError, match=r'(?s)"说话人 2".*"说话人 1"'):
            command(TIMED["feishu"], *options)
    assert not Import.objects.exists()
    assert "Imported talk.txt" in command(TIMED["feishu"], "--speaker", "说话人2")
    assert hers() == [A1, A2] and not jobs.due().exists()
    assert "nothing was changed" in command(TIMED["feishu"], "--speaker", "说话人2") and hers() == [A1, A2]


@pytest.mark.parametrize("text", [UNTIMED["numbered"], UNTIMED["short names"], TIMED["srt without names"]])
def test_the_command_needs_no_speaker_where_the_file_says_who_she_is(command, mother, text):
    call = talk(mother, "今天天气好。")
    assert "gives no date" in command(text)
    assert hers() == [A1, A2] and Turn.objects.filter(kind="import").last().said_at < call.created_at
