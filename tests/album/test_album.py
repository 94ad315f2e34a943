"""The album, through the portal and the API."""

import io
import json
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from core import clock, consents
from core.archive import loading, writing
from core.custody import personal_data
from core.models import Role, Turn
from core.sources import retraction
from core.work import jobs
from memory import changes
from memory.graph import growing, linking, merging, renaming
from memory.graph import reading as graph
from stories import approval
from stories.album import keeping, reading
from stories.album.models import PersonPhoto, Photo
from stories.threads import arranging
from tests.api.clients import bearer
from tests.portal.family import scope_of, url
from tests.support.factories import ElderFactory, caregiver, companion_scope, talk, told
from tests.support.furnishings.graph import picture

CAPTION = "老屋门前的合影"


@pytest.fixture(autouse=True)
def media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return lambda: list(tmp_path.rglob("*.jpg"))


@pytest.fixture
def scope(mother, daughter):
    return scope_of(daughter, mother)


@pytest.fixture
def story(mother):
    return told(mother, "老屋", "我家门口有一条河。", "河上有座桥。")


def added(scope, **said):
    return keeping.add(scope, keeping.picture_in(picture()), caption=CAPTION, **said).photo


def people(scope):
    changes.note(scope.elder)
    for job in jobs.waiting().filter(kind="memory.graph"):
        jobs.run(job.pk)
    return {person.name: person for person in graph.people(scope)}


def test_several_are_added_at_once_and_a_bad_one_is_named(signed_in, mother, story, media):
    files = [picture(), picture((200, 300), "PNG"), SimpleUploadedFile("信.jpg", b"%PDF-1.4")]
    said = {"caption": "<b>合影</b>", "when": "1962年春", "story_ids": story.pk}
    page = signed_in.post(url("add_photos", mother), {"photos": files, **said}, follow=True)
    assert page.redirect_chain[-1][0] == url("story", mother, story.pk)
    assert "Photos added: 2." in page.text and "信.jpg was not added. This is a PDF" in page.text
    assert page.text.count("&lt;b&gt;合影") == 2 == page.text.count("1962年春") == len(media())
    image = signed_in.get(url("photo_image", mother, Photo.objects.first().pk) + "?small")
    assert image["Content-Type"] == "image/jpeg" and "no-store" in image["Cache-Control"]


def test_the_same_picture_again_changes_nothing(signed_in, scope, mother, media):
    added(scope)
    before = list(Photo.objects.values())
    again = {"photos": picture(comment="sent on"), "caption": "别的话"}
    assert "Already in the album" in signed_in.post(url("add_photos", mother), again, follow=True).text
    assert list(Photo.objects.values()) == before and len(media()) == 1


def test_deleting_can_be_undone_for_a_month(signed_in, scope, mother, story, media, django_capture_on_commit_callbacks):
    photo = added(scope, story_ids=[story.pk])
    signed_in.post(url("delete_photo", mother, photo.pk))
    assert CAPTION not in signed_in.get(url("story", mother, story.pk)).text
    assert signed_in.get(url("photo_image", mother, photo.pk)).status_code == 404
    signed_in.post(url("restore_photo", mother, photo.pk))
    assert CAPTION in signed_in.get(url("story", mother, story.pk)).text
    keeping.delete(scope, photo.pk)
    for days, left in (29, 1), (31, 0):
        with clock.at(clock.now() + timedelta(days=days)), django_capture_on_commit_callbacks(execute=True):
            keeping.erase_expired()
        assert Photo.objects.count() == len(media()) == left


def test_it_follows_a_merged_story_and_stays_through_a_split(scope, mother, story):
    other = told(mother, "小桥", "桥头有棵树。")
    photo = added(scope, story_ids=[other.pk])
    merged = arranging.merge(scope, story.pk, version=story.version, other_id=other.pk, other_version=other.version)
    moved = [merged.latest.sentences.last().pk]
    parted = arranging.split(scope, story.pk, version=merged.version, sentence_ids=moved, title="树")
    assert reading.by_story(scope, [story.pk, parted.pk]) == {story.pk: [photo]}


def test_a_withheld_story_is_not_betrayed_and_keeps_its_photo(signed_in, scope, mother, story):
    photo = added(scope, story_ids=[story.pk])
    approval.withhold(companion_scope(mother), story.pk)
    assert str(story.pk) not in signed_in.get(url("photo", mother, photo.pk)).text
    signed_in.post(url("photo", mother, photo.pk), {"caption": "新的说明"})
    assert Photo.objects.get().caption == "新的说明" and not reading.loose(scope)


def test_it_stays_with_a_person_through_a_rebuild_a_mend_and_a_merge(signed_in, scope, mother):
    talk(mother, "我孙女晓文在杭州念大学。", "我邻居老陈送来一篮橘子。")
    added(scope, person_ids=[people(scope)["晓文"].id])

    def shown_with():
        found = people(scope).items()
        return [name for name, one in found if CAPTION in signed_in.get(url("person", mother, one.id)).text]

    growing.start_over(mother)
    linking.prune(mother)
    assert shown_with() == ["晓文"]
    renaming.mend_name(scope, "晓文", "晓雯")
    assert shown_with() == ["晓雯"]
    merging.merge(scope, people(scope)["老陈"].id, people(scope)["晓雯"].id)
    assert shown_with() == list(people(scope)) and len(people(scope)) == 1


def test_a_forgotten_name_leaves_the_photo(scope, mother):
    talk(mother, "我孙女晓文在杭州念大学。")
    added(scope, person_ids=[people(scope)["晓文"].id])
    turn = Turn.objects.get()
    retraction.retract(companion_scope(mother), [retraction.Passage(turn, 0, len(turn.text))], erase=True)
    assert Photo.objects.exists() and not PersonPhoto.objects.exists()


def test_it_travels_in_the_archive_with_its_story_and_people(scope, mother, story):
    talk(mother, "我孙女晓文在杭州念大学。")
    added(scope, when="1962年春", story_ids=[story.pk], person_ids=[people(scope)["晓文"].id])
    keeping.delete(scope, keeping.add(scope, keeping.picture_in(picture((50, 50))), caption="删掉的").photo.pk)
    writing.write(scope, file := io.BytesIO())
    with ZipFile(file) as archive:
        (listed,) = json.loads(archive.read("weilu.json"))["album"]
        assert archive.read(listed["file"]).startswith(b"\xff\xd8") and listed["people"] == ["晓文"]
        assert archive.read("index.html").decode().count(f"{CAPTION} 1962年春") == 2
        assert "删掉的" not in archive.read("tables.json").decode()
    file.seek(0)
    arrived = loading.load(caregiver(ElderFactory()).memberships.get(), file)
    people(arrived)
    (one,) = reading.described(arrived, reading.photos(arrived))
    assert (one.photo.when, one.stories[0].title, one.people[0].name) == ("1962年春", "老屋", "晓文")
    assert not keeping.add(arrived, keeping.picture_in(picture())).is_new


def test_it_outlasts_her_words_and_goes_with_her(scope, story, django_capture_on_commit_callbacks):
    photo = added(scope, story_ids=[story.pk])
    with django_capture_on_commit_callbacks(execute=True):
        personal_data.erase_words(scope)
        assert list(reading.loose(scope)) == [photo]
        personal_data.erase_elder(scope)
    assert not Photo.objects.exists() and not default_storage.exists(photo.image.name)


def test_staff_and_a_family_without_consent_see_none(client, scope, mother, daughter):
    photo = added(scope)
    client.force_login(caregiver(mother, Role.STAFF))
    assert client.get(url("photo_image", mother, photo.pk)).status_code == 404
    client.force_login(daughter)
    consents.withdraw(scope, "family")
    assert client.get(url("photo_image", mother, photo.pk)).status_code == 404
    client.post(url("add_photos", mother), {"photos": picture((50, 50))})
    assert Photo.objects.count() == 1


def test_the_api_does_all_that_the_portal_does(mother, daughter, story, media):
    api, photos = bearer(daughter), f"subjects/{mother.pk}/photos"

    def post(**fields):
        return api.post(f"/api/v1/{photos}", {"photo": picture(), **fields})

    foreign = told(ElderFactory(), "别人的", "别人家的事。")
    assert post(story_ids=[foreign.pk]).status_code == 400 and not media()
    assert post(photo=[picture(), picture((9, 9))]).status_code == 400
    made = post(caption=CAPTION, story_ids=[story.pk])
    assert (made.status_code, post().status_code) == (201, 200)
    one = f"photos/{made.json()['id']}"
    assert api.results(f"{photos}?story_id={story.pk}") == [made.json()]
    changed = api.ok("PATCH", one, {"when": "七十年代", "story_ids": []})
    assert (changed["caption"], changed["when"], changed["story_ids"]) == (CAPTION, "七十年代", [])
    api.ok("DELETE", one, status=204)
    assert api.results(photos) == [] and api.results(f"{photos}?deleted=true") == [changed]
    assert api.ok("POST", f"{one}/restore") == changed
    api.ok("DELETE", one, status=204)
    api.ok("DELETE", f"subjects/{mother.pk}/deleted-photos", status=204)
    api.refused(404, "POST", f"{one}/restore")
