"""What the family can do with stories, in the API and the portal, and what she can keep from them."""

import pytest

from companion.summaries import summaries
from core.errors import Stale
from stories import approval, keeper, reading, review
from stories.threads import arranging, states
from tests.api.clients import bearer
from tests.portal.family import url
from tests.stories.tales import BOAT, BOAT_ENDS, BOAT_GOES_ON, FAIR
from tests.support.factories import told


@pytest.fixture
def api(daughter):
    return bearer(daughter)


def test_patch_needs_a_current_etag_and_a_reason(api, mother):
    story = f"story-threads/{told(mother, '撑船', BOAT).pk}"
    etag, change = api.send("GET", story)["ETag"], {"state": "PAUSED", "title": "大雾", "reason": "她最近累"}
    api.refused(428, "PATCH", story, change)
    assert "reason" in api.refused(400, "PATCH", story, {"state": "CLOSED"}, If_Match=etag)["fields"]
    api.refused(400, "PATCH", story, {"reason": "没改什么"}, If_Match=etag)
    assert change.items() <= api.ok("PATCH", story, change, If_Match=etag).items()
    api.refused(412, "PATCH", story, change | {"state": "OPEN"}, If_Match=etag)
    assert len(api.results(f"subjects/{mother.pk}/story-threads?state=PAUSED")) == 1


def test_nobody_else_reopens_what_she_declined(api, mother):
    thread = told(mother, "撑船", BOAT)
    states.pause(thread)
    change = {"state": "OPEN", "reason": "想听"}
    api.refused(400, "PATCH", f"story-threads/{thread.pk}", change, If_Match=f'"{thread.version}"')


def test_the_outline_has_her_people_and_only_her_own_feelings(api, mother):
    thread = told(mother, "撑船", BOAT, BOAT_GOES_ON, "我妈急得直哭，我倒不难过。", BOAT_ENDS)
    outline = api.ok("GET", f"story-threads/{thread.pk}")["elements"]
    assert "老葛" in outline["people"][0]["name"] and len(outline["people"][0]["mentions"]) == 2
    assert [feeling["kind"] for feeling in outline["arc"]] == ["afraid", "grateful"]
    assert [event["time"] for event in outline["events"]] == ["二十岁那年", "后来"]


def test_the_timeline_shows_the_gaps(api, signed_in, mother):
    told(mother, "撑船", BOAT)
    told(mother, "赶集", FAIR)
    undated = told(mother, "修船", BOAT_ENDS)

    def titles():
        stretches = api.ok("GET", f"subjects/{mother.pk}/timeline")["stretches"]
        return [[story["title"] for story in stretch["stories"]] for stretch in stretches]

    assert titles() == [["赶集"], ["撑船"], [], [], []]
    assert signed_in.get(url("timeline", mother)).text.count("Not told yet") == 3
    change = {"placed_in": "adulthood", "reason": "问过她了"}
    api.ok("PATCH", f"story-threads/{undated.pk}", change, If_Match=f'"{undated.version}"')
    assert titles()[2] == ["修船"]


def test_merging_keeps_both_histories_and_her_refusal(signed_in, mother, stories, the_story):
    later, earlier = told(mother, "撑船", BOAT), told(mother, "赶集", FAIR)
    states.pause(earlier)
    chosen = {"version": later.version, "other": f"{earlier.pk} {earlier.version}"}
    assert signed_in.post(url("merge_story", mother, later.pk), chosen).status_code == 302
    assert stories() == [FAIR + BOAT]
    assert (the_story().state, the_story().declined, the_story().revisions.count()) == ("PAUSED", True, 3)


def test_after_a_split_more_of_a_story_finds_its_own_half(signed_in, mother, editing, tell, stories):
    thread = told(mother, "往事", FAIR, BOAT)
    moved = reading.sentences(editing(), thread.latest_id).get(text=BOAT)
    chosen = {"version": thread.version, "sentence_ids": [moved.pk], "title": "大雾"}
    assert signed_in.post(url("split_story", mother, thread.pk), chosen).status_code == 302
    tell(BOAT_GOES_ON)
    assert stories() == [FAIR, BOAT + BOAT_GOES_ON.removeprefix("上回说")]


def test_a_stale_form_keeps_what_was_typed(signed_in, mother, the_story):
    thread = told(mother, "撑船", BOAT)
    typed = {"version": thread.version - 1, "title": "大雾那天", "state": "CLOSED", "reason": "讲完了"}
    page = signed_in.post(url("story_settings", mother, thread.pk), typed).text
    assert "nothing is saved yet" in page and 'value="大雾那天"' in page and the_story().title == "撑船"
    signed_in.post(url("story_settings", mother, thread.pk), typed | {"version": thread.version})
    finished = signed_in.get(url("stories", mother)).text.split("Finished stories")[1]
    assert "大雾那天" in finished and "From one conversation" in finished and "Draft" in finished


def test_a_proposal_is_shown_as_a_diff_beneath_the_confirmed_story(signed_in, mother, editing, tell, the_story):
    tell(BOAT)
    review.confirm(editing(), the_story().pk, version=the_story().version)
    tell(BOAT_GOES_ON)
    story, proposal = signed_in.get(url("story", mother, the_story().pk)).text.split('id="proposal"')
    assert "老葛" not in story and "<ins>撞桥墩那事" in proposal
    [exported] = keeper.export(editing())["stories"]
    assert exported["status"] == "confirmed"
    assert [sentence["text"] for paragraph in exported["paragraphs"] for sentence in paragraph] == [BOAT]
    signed_in.post(url("confirm_story", mother, the_story().pk), {"version": the_story().version})
    assert list(reading.revisions(the_story()).values_list("status", flat=True)) == ["confirmed", "confirmed"]


def test_a_story_that_she_withholds_is_absent_even_where_it_was_split_from(api, mother, editing, herself, tell):
    call = tell(BOAT)
    whole = reading.threads(editing()).get()
    review.revise(
        editing(),
        whole.pk,
        version=whole.version,
        title="往事",
        sentences=[
            review.Wording(BOAT, reading.sentences(editing(), whole.latest_id).get().pk),
            review.Wording("补记。"),
        ],
    )
    whole.refresh_from_db()
    hers = reading.sentences(editing(), whole.latest_id).get(text=BOAT)
    parted = arranging.split(editing(), whole.pk, version=whole.version, sentence_ids=[hers.pk], title="")
    approval.withhold(herself, parted.pk)
    api.refused(404, "GET", f"story-threads/{parted.pk}")
    assert "桥墩" not in str([api.ok("GET", f"story-threads/{whole.pk}/revisions/{number}") for number in (1, 2, 3)])
    assert not summaries(editing(), [call]) and not states.continuable(herself).filter(pk=parted.pk)
    approval.approve(herself, parted.pk, version=approval.one(herself, parted.pk).version)
    assert api.ok("GET", f"story-threads/{parted.pk}")["approved"]


def test_her_approval_is_of_the_wording_that_she_heard(herself, tell, the_story):
    tell(BOAT)
    [heard] = approval.hers(herself)
    approval.approve(herself, heard.id, version=heard.version)
    tell(BOAT_GOES_ON)
    assert not the_story().is_approved
    with pytest.raises(Stale):
        approval.approve(herself, heard.id, version=heard.version)
