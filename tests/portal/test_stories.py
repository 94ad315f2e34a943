import pytest
from pytest_django.asserts import assertContains, assertNotContains, assertRedirects

from core.models import Turn
from stories import review
from stories.prose.revisions import Cited, add_revision, stored_sentences
from tests.portal.family import scope_of, url
from tests.support.factories import talk, told, whole


@pytest.fixture
def thread(mother):
    return told(mother, "修车床", "我十九岁进厂。", "师傅姓周。", "我们修到天亮。")


def form_of(response):
    draft = response.context["draft"]
    return {
        "version": draft.version,
        "title": draft.title,
        "title_was": draft.title_was,
        "id": [line.id or "" for line in draft.lines],
        "was": [line.was for line in draft.lines],
        "text": [line.text for line in draft.lines],
        "drop": [place for place, line in enumerate(draft.lines) if line.dropped],
    }


def wording(thread):
    thread.refresh_from_db()
    return [(sentence.text, sentence.written_by) for sentence in stored_sentences(thread)]


def test_every_sentence_has_its_source(signed_in, mother, thread):
    Turn.objects.filter(text="师傅姓周。").update(doubtful=True)
    page = signed_in.get(url("story", mother, thread.pk))
    for number, (text, _) in enumerate(wording(thread), start=1):
        assertContains(page, f'href="#source-{number}">{text}</a>')
        assertContains(page, f"<mark>{text}</mark>")
    assertContains(page, 'class="sentence doubtful"', count=1)


def test_revising_rewords_adds_drops_and_keeps_the_earlier_version(signed_in, mother, thread):
    editor, story = url("revise_story", mother, thread.pk), url("story", mother, thread.pk)
    form = form_of(signed_in.get(editor))
    form["text"][1] = "师傅姓邹。"
    form = form_of(signed_in.post(editor, {**form, "title": "进厂", "drop": [2], "add_at": 1}))
    assert thread.revisions.count() == 1
    form["text"][1] = "那是她第一次离家。"
    assertRedirects(signed_in.post(editor, form), story)
    assert wording(thread) == [("我十九岁进厂。", ""), ("那是她第一次离家。", "小芳"), ("师傅姓邹。", "小芳")]
    assert thread.title == "进厂"
    assertContains(signed_in.get(story), "This wording is by 小芳", count=2)
    earlier = signed_in.get(story, {"revision": 1})
    assertContains(earlier, "我们修到天亮。")
    assertNotContains(earlier, editor)
    assert signed_in.get(story, {"revision": 9}).status_code == 404


def test_a_stale_revision_loses_neither_what_was_typed_nor_what_she_added(signed_in, mother, thread):
    editor = url("revise_story", mother, thread.pk)
    form = form_of(signed_in.get(editor))
    form["text"][:2] = ["我十八岁进厂。", "师傅姓邹。"]
    later = talk(mother, "后来我也带了徒弟。").turns.get()
    add_revision(thread, [*map(Cited.of, stored_sentences(thread)[1:]), Cited(later.text, [whole(mother, later)])])

    stale = signed_in.post(editor, {**form, "title": "进厂", "drop": [2]})
    assertContains(stale, "changed while you were writing")
    assert thread.revisions.count() == 2
    signed_in.post(editor, form_of(stale))
    assert wording(thread) == [("我十八岁进厂。", "小芳"), ("师傅姓邹。", "小芳"), ("后来我也带了徒弟。", "")]
    assert thread.title == "进厂"


def test_a_refused_revision_keeps_what_was_typed(signed_in, mother, thread):
    editor = url("revise_story", mother, thread.pk)
    form = form_of(signed_in.get(editor))
    refused = signed_in.post(editor, {**form, "title": "新标题", "drop": [0, 1, 2]})
    assertContains(refused, "at least one sentence")
    assertContains(refused, 'value="新标题"')
    for malformed in ({"version": "x"}, {"id": ["x", "y", "z"]}, {"text": ["one"]}):
        assert signed_in.post(editor, {**form, **malformed}).status_code == 400


def test_line_breaks_from_a_browser_do_not_make_her_sentence_someone_elses(signed_in, mother):
    thread = told(mother, "信", "第一行\n第二行")
    editor = url("revise_story", mother, thread.pk)
    signed_in.post(editor, {**form_of(signed_in.get(editor)), "text": ["第一行\r\n第二行"]})
    assert wording(thread) == [("第一行\n第二行", "")]


@pytest.mark.parametrize(("route", "status"), [("confirm_story", "confirmed"), ("reject_story", "rejected")])
def test_a_decision_applies_only_to_the_version_that_was_read(signed_in, mother, daughter, thread, route, status):
    seen = thread.version
    scope = scope_of(daughter, mother)
    thread = review.revise(scope, thread.pk, version=seen, title="修车床", sentences=[review.Wording("改过了。")])
    assertContains(signed_in.post(url(route, mother, thread.pk), {"version": seen}, follow=True), "changed while")
    assert not thread.revisions.filter(status=status).exists()
    signed_in.post(url(route, mother, thread.pk), {"version": thread.version})
    assert thread.revisions.get(status=status).number == 2
