"""Care notes, photos and replays."""

import io
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from PIL import Image

from core import clock, consents
from core.media import photos
from core.models import Elder, Role
from core.sources import retraction
from memory import forgetting
from memory.graph.models import Entity
from memory.models import Memory
from memory.observations import aboutness, intake, interests
from memory.observations.models import MAX_TEXT, Observation
from tests.api.clients import bearer
from tests.graph.conftest import scope_for, settle
from tests.portal.family import url
from tests.support.factories import ElderFactory, caregiver, companion_scope, remembered, told
from tests.support.furnishings.graph import picture
from tests.support.ledger import ledgered
from tests.support.openai_server import OpenAIServer

LIN = Elder(name="林秀英", address="林奶奶")
PEG = Elder(name="Margaret Hall", address="Peg")


@pytest.mark.parametrize(
    ("elder", "text", "subject"),
    [
        (LIN, "下午在活动室下了两盘象棋", "象棋"),
        (LIN, "林奶奶今天跟着唱越剧，很开心", "越剧"),
        (LIN, "我陪她去花园散步", "散步"),
        (LIN, "阿嬤很喜歡做紙黏土", "做紙黏土"),
        (LIN, "女儿来了，奶奶和女儿一起包饺子", "包饺子"),
        (LIN, "王奶奶在织毛衣", ""),
        (LIN, "她女儿喜欢跳舞，还爱打麻将", ""),
        (LIN, "爷爷去钓鱼了", ""),
        (LIN, "我周末去爬山", ""),
        (LIN, "新闻里说打太极对老人好", ""),
        (LIN, "叫她下棋，她不肯", ""),
        (LIN, "今天没有参加书法课", ""),
        (LIN, "换了床单", ""),
        (PEG, "Peg spent the morning on a jigsaw", "jigsaw"),
        (PEG, "I took her to bingo", "bingo"),
        (PEG, "Her son talked about his fishing", ""),
        (PEG, "Another resident played the piano", ""),
        (PEG, "She didn't want to do any painting", ""),
    ],
)
def test_what_she_herself_was_seen_to_enjoy(elder, text, subject):
    assert interests.subject_of(text, elder) == subject


def test_a_note_returns_to_her_when_it_names_her():
    text = "邻床老张咳了一夜，吃了药，林奶奶没睡好"
    assert [text[start:end] for start, end in aboutness.clauses_about(text, LIN)] == ["林奶奶没睡好"]


def note(api, elder, text, **more):
    return api.ok("POST", f"subjects/{elder.pk}/observations", {"kind": "note", "text": text, **more}, 201)["id"]


def test_notes_start_and_continue_interests_in_their_writers_names(mother, api):
    nurse = bearer(caregiver(mother, Role.STAFF, name="王敏"))
    for text in ("奶奶下午听越剧", "今天又在听戏", "换了床单", "她儿子爱钓鱼"):
        note(nurse, mother, text)
        settle(mother)
    verdicts = [row["verdict"] for row in nurse.results(f"subjects/{mother.pk}/observations")]
    assert verdicts == ["not_her", "noise", "continues", "starts"]
    (interest,) = api.results(f"subjects/{mother.pk}/interests")
    now = Observation.objects.get(text="今天又在听戏").observed_at.astimezone(mother.zone)
    assert interest["noticed_by"] == ["王敏"] and "2 times" in interest["summary"]
    assert [row["text"] for row in api.results(f"subjects/{mother.pk}/profile")] == [
        f"王敏在{now.year}年{now.month}月记下：“今天又在听戏”。"
    ]
    assert not Memory.objects.exists()


def test_a_note_never_overrides_her_words_and_takes_its_facts_with_it(mother, daughter, api):
    hers = remembered(mother, "我不喜欢喝咖啡", "preference")
    written = note(api, mother, "妈妈喜欢喝咖啡。妈妈喜欢剪纸。妈妈爱吃汤圆")
    settle(mother)
    active = Memory.objects.filter(status="active")
    assert dict(active.values_list("content", "authority")) == {hers.content: 3, "喜欢剪纸": 1, "爱吃汤圆": 1}
    forgetting.delete(scope_for(daughter, mother), active.get(content="爱吃汤圆").pk)
    api.ok("DELETE", f"observations/{written}", status=204)
    assert list(active.all()) == [hers]
    assert not Entity.objects.filter(key="剪纸") and not api.results(f"subjects/{mother.pk}/interests")


def test_who_may_read_and_delete_a_note(mother, api):
    nurse, brother = bearer(caregiver(mother, Role.STAFF, False)), bearer(caregiver(mother, Role.READER, False))
    own, theirs = note(nurse, mother, "昨晚没睡好"), note(api, mother, "银行卡密码是 583920，别忘了")
    listing = f"subjects/{mother.pk}/observations"
    assert len(nurse.results(listing)) == len(api.results(listing)) == 2
    assert [row["text"] for row in brother.results(listing)] == ["银行卡密码是 ••••，别忘了"]
    nurse.refused(403, "DELETE", f"observations/{theirs}")
    nurse.ok("DELETE", f"observations/{own}", status=204)


def test_limits_are_refused_clearly(mother, daughter, api, monkeypatch):
    path, tomorrow = f"subjects/{mother.pk}/observations", (clock.now() + timedelta(days=1)).isoformat()
    for field, body in [
        ("text", {"text": "字" * (MAX_TEXT + 1)}),
        ("text", {"text": " "}),
        ("photo", {"kind": "photo"}),
        ("observed_at", {"observed_at": tomorrow}),
    ]:
        assert field in api.refused(400, "POST", path, {"kind": "note", "text": "散步"} | body)["fields"]
    monkeypatch.setattr(intake, "MOST_A_DAY", 1)
    note(api, mother, "字" * MAX_TEXT)
    api.refused(429, "POST", path, {"kind": "note", "text": "散步"})
    consents.withdraw(scope_for(daughter, mother), "conversations")
    assert "consent" in api.refused(400, "POST", path, {"kind": "note", "text": "散步"})["message"]


def test_a_replay_is_counted_once_a_sitting_and_hidden_with_its_words(mother, daughter, api):
    spans = list(told(mother, "修车床", "我修过车床。").spans.all())
    for _twice in range(2):
        intake.note_replay(companion_scope(mother), "修车床", spans)
    intake.note_replay(companion_scope(ElderFactory()), "修车床", spans)
    settle(mother)
    assert Observation.objects.count() == 1
    assert [row["name"] for row in api.results(f"subjects/{mother.pk}/interests")] == ["修车床"]
    assert not bearer(caregiver(mother, Role.STAFF)).results(f"subjects/{mother.pk}/observations")
    retraction.seal(scope_for(daughter, mother), [retraction.Passage(spans[0].turn, 0, 3)])
    assert not api.results(f"subjects/{mother.pk}/interests") and not api.results(f"subjects/{mother.pk}/graph")


@pytest.mark.parametrize(
    ("consented", "own_life", "verdict"), [(1, True, "starts"), (1, False, "not_her"), (0, True, "noise")]
)
def test_the_vision_model_reads_a_photo_only_with_consent(mother, daughter, api, consented, own_life, verdict):
    if not consented:
        consents.withdraw(scope_for(daughter, mother), "providers")
    added = api.post(f"/api/v1/subjects/{mother.pk}/observations", {"kind": "photo", "photo": picture()}).json()
    sight = {"description": "一位老人在写毛笔字", "own_life": own_life, "pastime": "书法"}
    with OpenAIServer(sight) as server, server.configured("VISION"):
        settle(mother)
    assert [("data:image/jpeg;base64," in str(request.body)) for request in server.requests] == [True] * consented
    assert api.ok("GET", f"observations/{added['id']}")["verdict"] == verdict
    assert not Memory.objects.exists() and not api.results(f"subjects/{mother.pk}/profile")


def test_a_photo_is_upright_and_placeless_and_its_file_goes_with_it(
    mother, browser, django_capture_on_commit_callbacks
):
    exif = Image.Exif()
    exif[0x0112], exif[0x8825] = 6, {1: "N", 2: (31.0, 13.0, 49.0)}
    browser.post(url("observations", mother), {"photo": picture((3000, 1500), exif=exif, comment="Shanghai")})
    observation = Observation.objects.get()
    served = browser.get(url("observation_photo", mother, observation.pk)).content
    image = Image.open(io.BytesIO(served))
    assert image.size == (1200, 2400) and not image.getexif() and b"Shanghai" not in served
    with django_capture_on_commit_callbacks(execute=True):
        browser.post(url("delete_observation", mother, observation.pk))
    assert not default_storage.exists(observation.photo.name)
    assert str(observation.pk) in ledgered()


def test_a_refused_photo_loses_no_words(mother, browser):
    page = browser.post(url("observations", mother), {"text": "在阳台浇花", "photo": picture(kind="PCX")}).text
    assert "not a picture" in page and "在阳台浇花" in page and not Observation.objects.exists()


def test_pictures_that_are_broken_or_too_large():
    huge = io.BytesIO()
    Image.new("1", (11000, 11000)).save(huge, "PNG")
    for raw, reason in [
        (b"", "空|empty"),
        (picture().read()[:400], "损坏|damaged"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "JPEG"),
        (bytes(photos.MAX_BYTES + 1), "15"),
        (huge.getvalue(), "120"),
    ]:
        with pytest.raises(ValidationError, match=reason):
            photos.clean(io.BytesIO(raw))


@pytest.mark.parametrize(("mode", "colour", "level"), [("RGBA", (0, 0, 0, 0), 255), ("I;16", 32768, 128), ("P", 0, 0)])
def test_scans_and_transparent_pictures_keep_their_look(mode, colour, level):
    file = io.BytesIO()
    Image.new(mode, (8, 8), colour).save(file, "PNG")
    cleaned = Image.open(io.BytesIO(photos.clean(io.BytesIO(file.getvalue())).jpeg))
    assert cleaned.getpixel((4, 4)) == (level,) * 3
