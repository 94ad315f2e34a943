import uuid

import pytest

from stories import review
from stories.models import StoryThread
from tests.support.factories import told

REVISION = {"title": "厂里", "sentences": [{"text": "那是在上海。"}]}


@pytest.fixture
def story(mother):
    return f"story-threads/{told(mother, '车床', '我修过车床。', '师傅夸我。').pk}"


def etag(api, story):
    return api.send("GET", story)["ETag"]


def test_every_sentence_opens_her_words(api, mother, story):
    read = api.ok("GET", story)
    assert [(found["text"], found["sources"][0]["quote"]) for found in read["sentences"]] == [
        ("我修过车床。", "我修过车床。"),
        ("师傅夸我。", "师傅夸我。"),
    ]
    (listed,) = api.results(f"subjects/{mother.pk}/story-threads?state=OPEN&status=draft")
    assert listed.items() <= read.items()
    assert listed["text"] == "我修过车床。师傅夸我。"


def test_revising_keeps_the_earlier_wording_and_names_the_writer(api, story):
    first = api.ok("GET", story)["sentences"][0]
    body = {"title": "厂里", "sentences": [{"id": first["id"], "text": first["text"]}, {"text": "那是在上海。"}]}
    response = api.send("POST", f"{story}/revisions", body, If_Match=etag(api, story))
    assert (response.status_code, response["ETag"]) == (201, etag(api, story))
    assert response.json() == api.ok("GET", story)
    assert [sentence["written_by"] for sentence in response.json()["sentences"]] == ["", "小芳"]
    assert [revision["number"] for revision in api.results(f"{story}/revisions")] == [2, 1]
    assert api.ok("GET", f"{story}/revisions/1")["sentences"][1]["text"] == "师傅夸我。"
    api.refused(404, "GET", f"{story}/revisions/{10**30}")


def test_it_is_rejected_and_confirmed(api, mother, story):
    assert api.ok("POST", f"{story}/reject", If_Match=etag(api, story))["status"] == "rejected"
    assert api.results(f"subjects/{mother.pk}/story-threads?status=draft") == []
    assert api.ok("POST", f"{story}/confirm", If_Match=f"W/{etag(api, story)}")["status"] == "confirmed"
    assert api.results(f"{story}/revisions")[0]["reviewed_by"]["name"] == "小芳"


@pytest.mark.parametrize("action", ["revisions", "confirm", "reject"])
def test_a_write_must_name_the_version_that_was_read(api, story, action):
    old = etag(api, story)
    current = api.ok("POST", f"{story}/confirm", If_Match=old)
    api.refused(428, "POST", f"{story}/{action}", REVISION)
    api.refused(428, "POST", f"{story}/{action}", REVISION, If_Match="*")
    assert api.refused(412, "POST", f"{story}/{action}", REVISION, If_Match=old)["code"] == "stale"
    assert api.ok("GET", story) == current


def test_a_change_just_before_the_lock_is_stale_too(api, story, monkeypatch):
    locked = review.locked

    def overtaken(*args):
        StoryThread.objects.update(version=99)
        return locked(*args)

    monkeypatch.setattr(review, "locked", overtaken)
    api.refused(412, "POST", f"{story}/confirm", If_Match=etag(api, story))


@pytest.mark.parametrize(
    ("sentences", "field"),
    [
        ([], "sentences"),
        ("好", "sentences"),
        ([{"text": "好"}] * 2001, "sentences"),
        ([{"text": "好" * 2001}], "sentences"),
        ([{"text": "好", "id": str(uuid.UUID(int=1))}], "sentences"),
        ([{"text": "好"}, {"text": 7}], "sentences.1.text"),
        ([{"text": "好", "id": 7}], "sentences.0.id"),
        ([{"text": "好"}, None], "sentences.1"),
    ],
)
def test_a_bad_revision_names_its_fault(api, story, sentences, field):
    body = {"title": "厂里", "sentences": sentences}
    assert list(api.refused(400, "POST", f"{story}/revisions", body, If_Match=etag(api, story))["fields"]) == [field]
