import io
import json
import re
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from django.utils import translation

from core.access import Purpose, access_elder
from core.archive import loading
from core.custody import personal_data
from core.models import Elder, Membership, Recording
from core.sources import conversations, retraction
from core.sources.retraction import Passage
from core.work import jobs
from memory.models import Memory
from tests.portal.family import settled_family, url
from tests.support.factories import ElderFactory, OrganisationFactory, UserFactory, companion_scope, talk, voiced

IDS = re.compile(r"[0-9a-f]{8}-[0-9a-f-]{27}")


@pytest.fixture
def family(db):
    family = settled_family()
    family.elder.consents.create(kind="audio", basis="own")
    family.voice = voiced(family.elder, "我老家在宁波。")
    family.scope = access_elder(family.daughter, family.elder.pk, Purpose.MANAGE)
    return family


@pytest.fixture
def newcomer(db):
    return Membership.objects.create(organisation=OrganisationFactory(), user=UserFactory(), is_owner=True)


def downloaded(family):
    client = Client()
    client.force_login(family.daughter)
    return b"".join(client.post(url("download", family.elder)).streaming_content)


def repacked(archive, change=lambda contents: None, folder=""):
    file = io.BytesIO()
    with ZipFile(io.BytesIO(archive)) as old, ZipFile(file, "w", ZIP_DEFLATED) as new:
        contents = json.loads(old.read("tables.json"))
        change(contents)
        for name in old.namelist():
            new.writestr(folder + name, json.dumps(contents) if name == "tables.json" else old.read(name))
    file.seek(0)
    return file


def comparable(scope):
    readable = personal_data.readable(scope)
    for memory in readable["memories"]:
        # The family's clock stands still, so their order by time is no order.
        memory["sources"].sort(key=lambda source: source["quote"])
    parts = {
        name: readable[name]
        for name in ("conversations", "memories", "stories", "reminders", "observations", "family_questions")
    }
    return {name: sorted(IDS.sub("", repr(item)) for item in items) for name, items in parts.items()}


def test_another_weilu_reads_it_whole_even_packed_again_in_a_folder(client, family, newcomer):
    before, archive = comparable(family.scope), repacked(downloaded(family), folder="weilu-2026/")
    sound = family.voice.recording.file.read()
    client.force_login(newcomer.user)
    archive.name = "weilu.zip"
    client.post(reverse("bring_archive", args=[newcomer.organisation_id]), {"archive": archive})
    personal_data.erase_elder(family.scope)
    elder = Elder.objects.get()
    jobs.drain(elder)
    assert comparable(access_elder(newcomer.user, elder.pk, Purpose.MANAGE)) == before
    assert client.get(url("voice", elder, Recording.objects.get().turns.get().pk)).content == sound


def test_what_is_sealed_or_secret_leaves_no_trace_and_the_rest_of_its_turn_still_cites(family, newcomer):
    turn = talk(family.elder, "我存了私房钱，密码是864213，我爱吃汤圆。").turns.get()
    conversations.mask(turn, [(10, 16)])
    memory = Memory.objects.create(
        elder=family.elder, content="爱吃汤圆", type="general", category="preference", said_at=turn.said_at
    )
    memory.spans.add(conversations.cite(companion_scope(family.elder), turn, 17, 22))
    retraction.seal(family.scope, [Passage(turn, 0, 7), Passage(family.voice, 0, 7)])
    archive = downloaded(family)
    with ZipFile(io.BytesIO(archive)) as opened:
        everything = b"".join(map(opened.read, opened.namelist())).decode(errors="replace")
    assert not re.search("私房钱|864213|宁波|OggS|sealed", everything)
    scope = loading.load(newcomer, io.BytesIO(archive))
    (copy,) = (each for each in personal_data.readable(scope)["memories"] if each["content"] == "爱吃汤圆")
    assert (copy["sources"][0]["before"], copy["sources"][0]["quote"]) == ("密码是••••，", "我爱吃汤圆")


def test_a_bad_archive_is_refused_by_its_cause_and_leaves_nothing(family, newcomer, monkeypatch):
    archive = downloaded(family)

    def stored():
        folder = family.voice.recording.file.name.rpartition("/")[0]
        return Elder.objects.count(), default_storage.listdir(folder)

    def altered(table, **fields):
        return repacked(archive, lambda contents: contents["tables"][table][0].update(fields))

    bad = [
        ("not a Weilu archive", io.BytesIO(b"%PDF-1.7")),
        ("damaged", io.BytesIO(archive[: len(archive) // 2])),
        ("newer Weilu", repacked(archive, lambda contents: contents.update(format=99))),
        ("damaged", altered("core.span", end=9999)),
        ("damaged.*core.turn.speaker", altered("core.turn", speaker="<b>")),
        ("damaged.*core.turn.said_at", altered("core.turn", said_at="04/03/2026")),
        ("damaged.*core.turn.said_at", altered("core.turn", said_at="9999-12-31T23:59:59-12:00")),
        ("damaged.*core.turn.text", altered("core.turn", text="改" * 300)),
        ("damaged", altered("core.turn", conversation_id=str(talk(ElderFactory(), "别人的话。").pk))),
        ("damaged", altered("core.recording", file="index.html")),
    ]
    before = stored()
    with translation.override("en"):
        for cause, file in bad:
            with pytest.raises(loading.Refused, match=cause):
                loading.load(newcomer, file)
        monkeypatch.setattr(loading, "MOST_TABLE_MEGABYTES", 0)
        with pytest.raises(loading.Refused, match="may unpack to"):
            loading.load(newcomer, io.BytesIO(archive))
    assert stored() == before


def test_her_name_stays_on_one_line(family, newcomer):
    edited = repacked(downloaded(family), lambda contents: contents["elder"].update(name="王\r\n秀兰\x07"))
    assert loading.load(newcomer, edited).elder.name == "王 秀兰"


def test_the_commands(family, newcomer, tmp_path):
    call_command("export", "--elder", str(family.elder.pk), "--out", str(tmp_path / "her.zip"), stdout=io.StringIO())
    call_command(
        "import_archive", tmp_path / "her.zip", "--caregiver", newcomer.user.email, stdout=(out := io.StringIO())
    )
    assert comparable(access_elder(newcomer.user, out.getvalue().strip(), Purpose.MANAGE)) == comparable(family.scope)
