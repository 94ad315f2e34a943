"""A book that was made earlier goes when anything in it does."""

import pytest

from core import consents
from core.access import COMPANION, Purpose, access_elder
from core.custody import personal_data
from core.models import Role
from core.sources.retraction import Passage, retract, seal
from providers.machine import typesetter
from stories import approval, review
from stories.album import keeping
from stories.books import editions
from stories.books.formats import pdf, word
from stories.books.models import Edition
from stories.listening import links
from tests.books.conftest import text_of
from tests.support.factories import caregiver


@pytest.fixture(autouse=True)
def unset(monkeypatch):
    """These are about the files' lives, so the slow formats are one byte long."""

    def leaving(name):
        def write(manuscript, folder, *press):
            (folder / name).write_bytes(b"x")
            return folder / name

        return write

    monkeypatch.setattr(typesetter, "require", lambda report: None)
    monkeypatch.setattr(word, "write", leaving("book.docx"))
    monkeypatch.setattr(pdf, "write", leaving("book.pdf"))
    monkeypatch.setattr(pdf, "previews", lambda *given: [leaving("page.jpg")(*given)])
    monkeypatch.setattr(pdf, "page_count", lambda file: 2)


@pytest.fixture
def story(shelf):
    thread = shelf.story("赶集", "我八岁那年去赶集。", "半路上我走丢了。", voiced=True)
    thread.photo = shelf.photo("集市", thread)
    return thread


@pytest.fixture
def stored(settings):
    return lambda: list((settings.MEDIA_ROOT / "books").glob("*"))


def last_words(shelf, story):
    return [Passage(shelf.turns(story)[-1], 3, 7)]


def withhold(shelf, story):
    approval.withhold(access_elder(COMPANION, shelf.elder.pk, Purpose.CONVERSE), story.pk)


TAKINGS = {
    "sealed": lambda shelf, story: seal(shelf.scope, last_words(shelf, story)),
    "forgotten": lambda shelf, story: retract(shelf.scope, last_words(shelf, story), erase=True),
    "withheld": withhold,
    "rejected": lambda shelf, story: review.reject(shelf.scope, story.pk, version=story.version),
    "call deleted": lambda shelf, story: personal_data.erase_conversation(
        shelf.scope, shelf.turns(story)[0].conversation_id
    ),
    "words erased": lambda shelf, story: personal_data.erase_words(shelf.scope),
    "elder erased": lambda shelf, story: personal_data.erase_elder(shelf.scope),
    "photo deleted": lambda shelf, story: keeping.delete(shelf.scope, story.photo.pk),
    "link revoked": lambda shelf, story: links.revoke(shelf.scope, story.pk),
    **{
        f"no consent to {kind}": lambda shelf, story, kind=kind: consents.withdraw(shelf.scope, kind)
        for kind in ("conversations", "family", "public_links")
    },
}


@pytest.mark.parametrize("taking", TAKINGS)
def test_the_files_are_deleted_without_anyone_looking(shelf, story, stored, taking, django_capture_on_commit_callbacks):
    shelf.make()
    assert len(stored()) == 4
    with django_capture_on_commit_callbacks(execute=True):
        TAKINGS[taking](shelf, story)
        shelf.work()
    assert stored() == []
    assert shelf.get("download_book", "pdf").status_code == 404


def test_they_are_refused_before_any_worker_runs(shelf, story):
    shelf.story("过年", "我小时候最盼过年。")
    shelf.make()
    withhold(shelf, story)
    assert [shelf.get("book_page", 1).status_code, shelf.get("download_book", "epub").status_code] == [404, 404]
    page = shelf.get("book").text
    assert "那一版已删除" in page and "赶集" not in page


def test_words_sealed_while_it_is_being_set_are_never_kept(shelf, story, stored, monkeypatch):
    monkeypatch.setattr(pdf, "page_count", lambda file: seal(shelf.scope, last_words(shelf, story)) or 2)
    shelf.make()
    assert Edition.objects.get().state == "withdrawn" and stored() == []


def test_what_it_does_not_hold_leaves_it_alone(shelf, story, stored, django_capture_on_commit_callbacks):
    shelf.make()
    assert "最近的改动" not in shelf.get("book").text
    later = shelf.story("过年", "我小时候最盼过年。")
    assert "最近的改动" in shelf.get("book").text
    withhold(shelf, later)
    consents.withdraw(shelf.scope, "providers")
    shelf.work()
    editions.review_all()
    assert shelf.file("pdf") == b"x"

    first = stored()
    with django_capture_on_commit_callbacks(execute=True):
        shelf.post("make_book")
        shelf.make()
    assert len(stored()) == 4 and not set(stored()) & set(first)


def test_a_reader_downloads_it_and_care_staff_see_none(shelf, story, client):
    shelf.make()
    client.force_login(caregiver(shelf.elder, Role.READER))
    assert shelf.file("pdf") == b"x" and shelf.post("make_book").status_code == 403
    assert shelf.get("download_book", "holds").status_code == 404
    client.force_login(caregiver(shelf.elder, Role.STAFF))
    assert shelf.get("download_book", "pdf").status_code == 404 and "赶集" not in shelf.get("book").text
    assert Edition.objects.get().is_ready


def test_her_main_caregiver_can_make_it_after_her_death(shelf, story, mother):
    mother.presence = "deceased"
    mother.save()
    shelf.post("book_cover", dedication="纪念妈妈", script="zh-Hans")
    shelf.make()
    assert "纪念妈妈" in text_of("epub", shelf.file("epub"))
