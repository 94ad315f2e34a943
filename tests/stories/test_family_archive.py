"""The family archive, as relatives with different access find it."""

import io
import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from core import consents
from core.access import Purpose, access_elder
from core.archive import loading, writing
from core.custody import personal_data
from core.media import photos
from core.models import Access, Elder, Job, Turn
from core.people import elders
from core.sources import retraction
from stories import reading, review
from stories.family import additions, gathering, sharing
from stories.family.models import Addition
from stories.models import StoryThread
from stories.threads import arranging
from tests.api.clients import bearer
from tests.portal.family import scope_of, url
from tests.support.factories import ElderFactory, caregiver, companion_scope, told
from tests.support.furnishings.graph import picture


@pytest.fixture
def father(mother, daughter):
    Elder.objects.filter(pk=mother.pk).update(birth_year=1940)
    father = ElderFactory(organisation=mother.organisation, family=mother.family, name="陈德明", birth_year=1935)
    Access.objects.create(membership=daughter.memberships.get(), elder=father, role="owner")
    return father


@pytest.fixture
def grandson(mother):
    return caregiver(mother, "reader", name="小杰")


@pytest.fixture
def confirmed(daughter):
    def confirm(elder, title, *sentences):
        thread = told(elder, title, *sentences)
        return review.confirm(scope_of(daughter, elder), thread.pk, version=thread.version)

    return confirm


@pytest.fixture
def flood(mother, confirmed):
    return confirmed(mother, "那年发大水", "我八岁那年村里发大水。", "我爹把我放在木盆里。")


def browser(user):
    client = Client(headers={"accept-language": "en"})
    client.force_login(user)
    return client


def added(user, thread, text="", kind="comment", with_photo=False):
    photo = photos.clean(picture()) if with_photo else None
    return additions.add(scope_of(user, thread.elder), thread.pk, kind=kind, text=text, photo=photo)


def sentence_of(thread, position):
    turn = thread.latest.sentences.get(position=position).spans.get().turn
    return [retraction.Passage(turn, 0, len(turn.text))]


def test_stories_are_gathered_by_decade_and_event_under_their_tellers(mother, father, daughter, flood, confirmed):
    confirmed(father, "洪水", "一九四九年的洪水把桥冲走了。")
    confirmed(mother, "看电影", "一九六二年镇上放露天电影，银幕挂在祠堂门口。")
    confirmed(father, "那个晚上", "一九六二年我在祠堂门口挂银幕，放露天电影。")
    confirmed(mother, "摸鱼", "小时候我常下河摸鱼。")
    confirmed(father, "那只猫", "家里养过一只花猫。")
    told(mother, "草稿", "一九五五年的事还没核对。")
    found = gathering.periods(gathering.passages(sharing.tellers(scope_of(daughter, mother))))
    assert [
        (period.key, [[one.story.teller for one in group.passages] for group in period.gatherings]) for period in found
    ] == [
        *(("1940", [[mother, father]]), ("1960", [[mother, father]])),
        *(("childhood", [[mother]]), ("undated", [[father]])),
    ]
    page = browser(daughter).get(url("family_archive", mother) + "?period=1940").text
    assert all(part in page for part in ("Our family’s 1940s", "Floods and storms", "Told by 林秀英", "Told by 陈德明"))
    assert page.count("Weilu worked out the decade") == 1 and ">1948" not in page and "1948年" not in page
    assert "看电影" not in page and "草稿" not in page
    listed = bearer(daughter).results(f"subjects/{mother.pk}/family/stories?event=flood")
    assert [(one["teller"]["name"], one["period"], one["is_reckoned"]) for one in listed] == [
        ("林秀英", "1940", True),
        ("陈德明", "1940", False),
    ]


def test_a_reader_finds_only_his_own_elders(mother, father, grandson, flood, confirmed):
    his = confirmed(father, "修桥", "一九五零年我去修桥。")
    api, client = bearer(grandson), browser(grandson)
    seen = client.get(url("family_archive", mother)).text
    seen += str([api.results(f"subjects/{mother.pk}/{part}") for part in ("family", "family/stories")])
    assert "发大水" in seen and not any(part in seen for part in ("陈德明", "修桥", "1950s", str(father.pk)))
    assert {client.get(url("family_story", elder, his.pk)).status_code for elder in (mother, father)} == {404}
    api.refused(404, "POST", f"story-threads/{his.pk}/additions", {"text": "好"})
    nurse = browser(caregiver(mother, "staff"))
    assert "发大水" not in nurse.get(url("family_archive", mother)).text
    assert nurse.post(url("family_story", mother, flood.pk), {"kind": "comment", "text": "好"}).status_code == 404


def test_a_reader_adds_beside_her_words_and_nothing_of_hers_changes(mother, grandson, flood):
    client, page = browser(grandson), url("family_story", mother, flood.pk)
    assert page in client.get(url("story", mother, flood.pk)).text
    before = (Turn.objects.count(), Job.objects.count(), reading.texts(companion_scope(mother), [flood]))
    for _twice in range(2):
        client.post(page, {"kind": "differently", "text": "<b>外婆</b>说是门板"})
    client.post(page, {"kind": "comment", "photo": picture()})
    assert "Write between 1 and 2000" in client.post(page, {"kind": "comment", "text": "长" * 2001}).text
    assert list(Addition.objects.order_by("created_at").values_list("kind", flat=True)) == ["differently", "photo"]
    story, beside = client.get(page).text.split("</article>")
    assert "木盆" in story and "门板" not in story and "&lt;b&gt;外婆&lt;/b&gt;说是门板" in beside and "小杰" in beside
    assert (
        client.get(url("addition_photo", mother, Addition.objects.get(kind="photo").pk))["Content-Type"] == "image/jpeg"
    )
    assert before == (Turn.objects.count(), Job.objects.count(), reading.texts(companion_scope(mother), [flood]))


HIDING = {
    "sealed": lambda scope, thread: retraction.seal(companion_scope(scope.elder), sentence_of(thread, 1)),
    "withheld": lambda scope, thread: StoryThread.objects.update(her_word="withheld"),
    "declined": lambda scope, thread: StoryThread.objects.update(declined=True),
    "rejected": lambda scope, thread: review.reject(scope, thread.pk, version=thread.version),
    "not shared": lambda scope, thread: consents.withdraw(scope, "family"),
}


@pytest.mark.parametrize("how", HIDING)
def test_additions_are_hidden_with_the_story(mother, father, daughter, grandson, flood, how):
    addition = added(grandson, flood, "木盆还在老屋", with_photo=True)
    HIDING[how](scope_of(daughter, mother), flood)
    client, api = browser(daughter), bearer(daughter)
    answers = [client.get(url("family_archive", father)), client.get(url("family_story", mother, flood.pk))]
    answers += [
        api.send("GET", f"story-threads/{flood.pk}/additions"),
        client.get(url("remove_addition", mother, addition.pk)),
    ]
    assert "木盆" not in "".join(answer.text for answer in answers)
    assert personal_data.readable(scope_of(daughter, mother))["additions"] == []
    api.refused(404, "GET", f"story-additions/{addition.pk}/photo")
    bearer(grandson).ok("DELETE", f"story-additions/{addition.pk}", status=204)


def test_only_its_author_or_the_main_caregiver_removes_it(mother, daughter, grandson, flood):
    path = f"story-threads/{flood.pk}/additions"
    first, second = (bearer(grandson).ok("POST", path, {"text": text}, 201)["id"] for text in ("真险", "头一回听说"))
    bearer(caregiver(mother, "editor")).refused(403, "DELETE", f"story-additions/{first}")
    browser(grandson).post(url("remove_addition", mother, first))
    elders.set_presence(scope_of(daughter, mother), "deceased")
    bearer(grandson).refused(403, "POST", path, {"text": "想您"})
    grandson.delete()
    assert [(one["author_name"], one["has_photo"]) for one in bearer(daughter).results(path)] == [("小杰", False)]
    bearer(daughter).ok("DELETE", f"story-additions/{second}", status=204)
    assert not Addition.objects.exists()


def test_forgetting_reaches_what_repeats_her_and_the_files(mother, grandson, flood, django_capture_on_commit_callbacks):
    added(grandson, flood, "那个木盆我见过")
    added(grandson, flood, "真不容易")
    file = Path(added(grandson, flood, "木盆", with_photo=True).photo.path)
    last = sentence_of(flood, 0)
    flood.spans.set(flood.latest.sentences.get(position=0).spans.all())
    with django_capture_on_commit_callbacks(execute=True):
        retraction.retract(companion_scope(mother), sentence_of(flood, 1), erase=True)
    assert (
        sorted(one.text for one in additions.visible(scope_of(grandson, mother))) == ["", "真不容易"] and file.exists()
    )
    with django_capture_on_commit_callbacks(execute=True):
        retraction.retract(companion_scope(mother), last, erase=True)
    assert not Addition.objects.exists() and not file.exists()


def test_additions_follow_a_merge_and_travel_in_her_archive(mother, daughter, grandson, flood, confirmed):
    other, scope = confirmed(mother, "水退了", "水退了我们才回家。"), access_elder(daughter, mother.pk, Purpose.MANAGE)
    added(grandson, other, "我记得是第三天", "differently", with_photo=True)
    merged = arranging.merge(scope, flood.pk, version=flood.version, other_id=other.pk, other_version=other.version)
    review.confirm(scope, flood.pk, version=merged.version)
    writing.write(scope, file := io.BytesIO())
    with ZipFile(file) as archive:
        assert "我记得是第三天" in archive.read("index.html").decode()
        assert json.loads(archive.read("weilu.json"))["additions"][0]["thread_id"] == str(flood.pk)
    file.seek(0)
    (brought,) = additions.visible(loading.load(daughter.memberships.get(), file))
    assert (brought.author_name, brought.author, brought.kind, bool(brought.photo)) == (
        "小杰",
        None,
        "differently",
        True,
    )


def test_a_main_caregiver_of_both_joins_and_parts_them(mother, father, daughter, grandson):
    api, path, stranger = (
        bearer(daughter),
        f"subjects/{mother.pk}/family",
        ElderFactory(organisation=mother.organisation),
    )
    browser(daughter).post(url("family_members", father), {"leave": ""})
    assert [one["name"] for one in api.results(path)] == ["林秀英"]
    api.refused(404, "POST", path, {"subject_id": str(stranger.pk)})
    browser(daughter).post(url("family_members", mother), {"other": father.pk})
    assert len(api.results(path)) == 2 and len(bearer(grandson).results(path)) == 1


def test_queries_do_not_grow_with_stories_or_additions(mother, father, daughter, grandson, flood, confirmed):
    client = browser(daughter)

    def counts():
        added(grandson, flood, f"第{Addition.objects.count()}句")
        added(daughter, confirmed(father, "往事", "一九六零年我进了厂。"), "好")
        confirmed(mother, "往事", "一九七零年我搬家了。")
        with CaptureQueriesContext(connection) as queries:
            client.get(url("family_archive", mother))
            client.get(url("family_story", mother, flood.pk))
        return len(queries)

    counts()
    assert counts() == counts()
