"""What becomes of tellings over several days."""

import pytest

from core.sources import retraction
from core.sources.retraction import Passage
from stories import reading, review
from stories.life import coverage
from stories.models import StoryQuestion, StoryRevision
from stories.prose.revisions import Cited
from stories.threads import questions, states
from tests.stories.tales import BOAT, BOAT_ENDS, BOAT_GOES_ON, FAIR
from tests.support.database import everything_stored


def test_three_calls_make_one_story_and_another_experience_a_second(tell, stories):
    tell(BOAT)
    tell("今天白菜真便宜。", BOAT_GOES_ON)
    tell(FAIR, "我最爱吃桂花糕。")
    tell(BOAT_ENDS)
    assert stories() == [BOAT + BOAT_GOES_ON.removeprefix("上回说") + BOAT_ENDS, FAIR]


@pytest.mark.parametrize(
    "in_life_order",
    [
        (
            "照相馆起初是我公公开的，就一间门面，一块布景。",
            "我接手照相馆以后添了彩色冲印，那几年过年排队都排到街口。",
            "我那个照相馆最后是让一场火烧没的，机器都当废铁卖了，我心疼了好几年。",
        ),
        (
            "The bakery started with just me and one oven in the garage.",
            "After a few years the bakery got so busy we rented the shop on Main Street.",
            "We finally sold the bakery, after Tom's heart gave out, and I cried handing over the keys.",
        ),
    ],
)
def test_a_story_told_end_first_reads_in_life_order(tell, stories, in_life_order):
    first, middle, last = in_life_order
    for part in (last, first, middle):
        tell(part)
    assert stories() == [first + middle + last]


def test_retelling_adds_only_what_is_new(tell, stories, the_story):
    tell(FAIR)
    tell("我八岁那年跟爷爷赶集，走丢了，在卖糖人的摊子前站了一下午。")
    assert the_story().revisions.count() == 1
    tell("我八岁那年跟我爷爷去赶集，走丢了，后来我爷爷敲着锣满街找我。")
    assert stories() == [FAIR + "后来我爷爷敲着锣满街找我。"]


def test_a_correction_reaches_the_text_and_leaves_the_earlier_words_traceable(tell, stories, editing, the_story):
    tell(BOAT, BOAT_GOES_ON)
    tell("我昨天说错了，跳下水的老葛不是我师傅，是我表哥。")
    [text] = stories()
    assert "我表哥老葛" in text and "师傅" not in text and "说错" not in text
    mended = reading.sentences(editing(), the_story().latest_id).get(text__contains="表哥")
    assert len({span.turn.conversation_id for span in mended.spans.all()}) == 2
    assert reading.sentences(editing(), the_story().latest.based_on_id).filter(text__contains="师傅").exists()


@pytest.mark.parametrize("said", ["我今天吃的不是桥墩，是糖墩。", "老葛是不是师傅，是同事吗？"])
def test_a_turn_of_phrase_or_a_question_corrects_nothing(tell, stories, said):
    tell(BOAT, BOAT_GOES_ON)
    before = stories()[0]
    tell(said)
    assert stories()[0].startswith(before)


def test_new_material_is_only_proposed_and_can_be_turned_down_for_good(tell, stories, editing, the_story):
    tell(BOAT)
    [sentence] = reading.sentences(editing(), the_story().latest_id)
    edit = review.Wording(BOAT.replace("渡口", "三江渡口"), sentence.pk)
    review.revise(editing(), the_story().pk, version=the_story().version, title="大雾", sentences=[edit])
    tell(BOAT_GOES_ON)
    assert the_story().latest.status == StoryRevision.Status.PROPOSED and stories()[0].startswith(edit.text)
    review.reject(editing(), the_story().pk, version=the_story().version)
    tell(BOAT, BOAT_GOES_ON)
    assert stories() == [edit.text] and the_story().title == "大雾"


@pytest.mark.parametrize("forgetting", [True, False], ids=["forgetting", "sealing"])
def test_what_she_takes_back_leaves_every_revision(tell, editing, herself, the_story, forgetting):
    tell(BOAT)
    turn = tell(BOAT_GOES_ON).turns.get()
    tell("我昨天说错了，跳下水的老葛不是我师傅，是我表哥。")
    review.update(editing(), the_story().pk, version=the_story().version, reason="", title="撞桥墩")
    passage = [Passage(turn, 0, len(turn.text))]
    retraction.retract(herself, passage, erase=True) if forgetting else retraction.seal(herself, passage)
    revisions = the_story().revisions.all()
    assert {row.text for one in revisions for row in reading.sentences(editing(), one.pk)} == {BOAT}
    assert ("半个钟头" in everything_stored()) != forgetting


def test_a_question_is_settled_once_and_never_returns(tell, herself, the_story):
    tell(BOAT, "哎呀电话响了，下回再说。")
    [question] = states.next_questions(herself)
    asking, answer = tell(("companion", question.text), "记不清了。").turns.all()
    questions.asked(question, asking)
    questions.answered(question, answer)
    questions.asked(question, answer)
    question.refresh_from_db()
    assert (question.state, question.asked_in, question.answered_in) == (StoryQuestion.State.ANSWERED, asking, answer)
    reworded = Cited(question.text.replace("后来呢", "接下来怎么样了"), list(question.spans.all()))
    assert questions.propose(the_story(), reworded) is None and not states.next_questions(herself)


def test_a_paused_story_takes_what_she_offers_and_stays_paused(tell, stories, herself, the_story):
    tell(BOAT)
    states.pause(the_story())
    tell(BOAT_GOES_ON, "电话响了，下回再说。")
    assert "老葛" in stories()[0] and the_story().state == "PAUSED"
    assert not states.continuable(herself) and not the_story().questions.exists()


def test_a_story_closes_when_she_says_that_it_is_told(tell, herself, the_story):
    tell(FAIR, "这事就讲完了。")
    assert the_story().state == "CLOSED"
    assert coverage.untold(herself).stages == ("youth", "adulthood", "middle_years", "later_life")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (
            "我们买电视那天，全院的人都来了，把我家床都坐塌了。",
            "买电视的第二年我出差去兰州，火车上把鞋丢了，光着脚下的车。",
        ),
        (FAIR, "退休以后我去学跳舞，头一堂课就把老师的脚踩肿了。"),
        (FAIR, "我爷爷拿一担谷子换了个铜盆，回来叫我奶奶骂了三天。"),
        (
            "The day we moved into Elm Road the piano stuck on the stairs and stayed there a week.",
            "The year after we moved I went for my driving test and reversed into the examiner's own car.",
        ),
    ],
)
def test_a_date_or_a_relative_in_common_does_not_make_two_experiences_one(tell, stories, first, second):
    tell(first)
    tell(second)
    assert len(stories()) == 2


def test_how_a_story_came_back_to_her_is_left_out_of_it(tell, stories):
    first, more = "我十六岁跟我叔去贩盐，半夜过关卡，我把盐藏在棉裤里。", "那些盐到家全化了，我两条腿腌得通红。"
    tell(first)
    tell(f"哎对咯，{more}")
    assert stories() == [first + more]


def test_a_year_within_a_story_of_many_years_belongs_to_it(tell, stories):
    tell("我那个豆腐坊最后是盘给别人了，交钥匙那天我在门口坐到天黑。")
    tell("豆腐坊开起来第三年遭了一场火，磨盘都烧裂了，我哭了一宿。")
    assert len(stories()) == 1
