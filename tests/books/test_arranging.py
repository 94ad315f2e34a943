"""The proposed contents, and what the family does to them."""

import pytest

from stories.books.people import named_in
from stories.books.punctuation import paragraph
from stories.threads import arranging as stories
from tests.api.clients import bearer
from tests.support.factories import ElderFactory, told


@pytest.fixture
def api(daughter):
    return bearer(daughter)


@pytest.fixture
def contents(api, mother):
    def read():
        chapters = api.ok("GET", f"subjects/{mother.pk}/book")["chapters"]
        return [(chapter["title"], [story["title"] for story in chapter["stories"]]) for chapter in chapters]

    return read


def test_chapters_follow_her_life_until_the_family_moves_them(shelf, contents):
    tree = shelf.story("桂花", "我喜欢桥头那棵树。")
    assert contents() == [("那些往事", ["桂花"])]
    shelf.story("退休", "我六十岁那年退了休。")
    school = shelf.story("上学", "我十岁那年才上学。")
    market = shelf.story("赶集", "我六岁那年去赶集。")
    told(shelf.elder, "草稿", "我七岁那年的事。")
    assert contents() == [("童年", ["赶集", "上学"]), ("晚年", ["退休"]), ("往事拾零", ["桂花"])]

    for _twice in range(2):
        shelf.post("move_book_story", school.pk, position=1)
        shelf.post("move_book_chapter", "other", position=2)
    shelf.post("book_chapter", "childhood", title="<小时候>")
    assert contents() == [("<小时候>", ["上学", "赶集"]), ("往事拾零", ["桂花"]), ("晚年", ["退休"])]
    assert "&lt;小时候&gt;" in shelf.get("book").text

    shelf.post("book_story", tree.pk, stage="childhood")
    shelf.post("book_story", market.pk, stage="childhood", left_out="on")
    shelf.story("进厂", "我十九岁那年进了厂。")
    assert contents() == [("<小时候>", ["上学", "桂花"]), ("青春", ["进厂"]), ("晚年", ["退休"])]
    shelf.post("book_story", market.pk, stage="childhood")
    shelf.post("book_chapter", "childhood", title="")
    assert contents()[0] == ("童年", ["上学", "赶集", "桂花"])


def test_it_keeps_the_pinned_wording_and_says_when_a_newer_is_confirmed(shelf, api, mother):
    thread = shelf.story("赶集", "我六岁那年去赶集。")
    shelf.post("make_book")
    shelf.reword(thread, "我六岁那年去赶庙会。")
    path = f"subjects/{mother.pk}/book/stories/{thread.pk}"
    assert "有改动待确认" in shelf.get("book").text
    assert "revision" in api.refused(400, "PATCH", path, {"revision": 2})["fields"]
    shelf.confirm(thread)
    assert "有新确认的版本" in shelf.get("book").text and "庙会" not in shelf.get("book_story", thread.pk).text
    shelf.post("move_book_story", thread.pk, revision=2)
    assert "有新确认的版本" not in shelf.get("book").text and "庙会" in shelf.get("book_story", thread.pk).text


def test_a_merged_story_is_not_replaced_by_its_other_half(shelf):
    kept, other = shelf.story("赶集", "我六岁那年去赶集。"), shelf.story("糖人", "我买了个糖人。")
    stories.merge(shelf.scope, kept.pk, version=kept.version, other_id=other.pk, other_version=other.version)
    assert "我六岁那年去赶集" in shelf.get("book_story", kept.pk).text
    assert "有新确认的版本" not in shelf.get("book").text


def test_the_api_arranges_and_asks_for_it(shelf, api, mother):
    book = f"subjects/{mother.pk}/book"
    api.refused(404, "GET", f"{book}/edition")
    assert "no confirmed story" in api.refused(400, "POST", f"{book}/edition", {})["message"]
    thread, photo = shelf.story("赶集", "我六岁那年去赶集。"), shelf.photo("老房子")
    changed = api.ok("PATCH", book, {"title": "炉边", "cover_id": str(photo.pk)})
    assert (changed["title"], changed["cover_id"]) == ("炉边", str(photo.pk))
    assert api.ok("PATCH", f"{book}/chapters/childhood", {"title": "幼年"})["chapters"][0]["title"] == "幼年"
    moved = api.ok("PATCH", f"{book}/stories/{thread.pk}", {"stage": "youth", "position": 9})
    assert [chapter["stage"] for chapter in moved["chapters"]] == ["youth"]

    api.refused(400, "PATCH", book, {"title": "长" * 41})
    api.refused(400, "PATCH", book, {"cover_id": str(thread.pk)})
    api.refused(400, "PATCH", f"{book}/stories/{thread.pk}", {"stage": "spring"})
    api.refused(404, "PATCH", f"{book}/chapters/spring", {})
    api.refused(404, "PATCH", f"{book}/stories/{told(ElderFactory(), '别人的', '别人的事。').pk}", {})

    asked = api.ok("POST", f"{book}/edition", {"large_print": True}, status=202)
    assert (asked["state"], asked["large_print"]) == ("waiting", True) and api.ok("GET", f"{book}/edition") == asked
    api.refused(404, "GET", f"{book}/edition/files/pdf")


@pytest.mark.parametrize(
    ("script", "typed", "printed"),
    [
        ("zh-Hans", ['他说:"走吧, 别等了!"', "我(老三)没动"], "他说：“走吧，别等了！”我（老三）没动。"),
        ("zh-Hans", ["早上6:30起,一斤米1.5元,共1,200斤."], "早上6:30起，一斤米1.5元，共1,200斤。"),
        ("zh-Hans", ["后来...就「散」了\u200b\x07"], "后来……就“散”了。"),
        ("zh-Hant", ["他說“那叫‘福氣’”,我看的是Tom’s書"], "他說「那叫『福氣』」，我看的是Tom’s書。"),
        ("en", ["\"It's the '60s,\" he said", "We 'borrowed' it..."], "“It’s the ’60s,” he said. We ‘borrowed’ it…"),
    ],
)
def test_punctuation_is_set_for_print(script, typed, printed):
    assert paragraph(typed, script) == printed


def test_the_people_are_others_whom_she_plainly_names_each_once(mother):
    stories = {
        "first": ["我老伴陈志明是送信的。", "我爹把篮子举得老高。", "他们都叫我秀英，秀英长秀英短的。"],
        "second": ["那天志明跟我说，孩子睡了。", "他给我买了个孙悟空。"],
    }
    listed = [(one.name, one.relation, one.stories[0]) for one in named_in(stories, mother, [])]
    assert listed == [("陈志明", "老伴", "first"), ("爹", "", "first")]
