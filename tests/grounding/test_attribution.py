import pytest

from tests.grounding.scenes import remember


@pytest.mark.parametrize(
    ("script", "claim", "text", "subject"),
    [
        ("楼上老赵有[痛风]。", "有痛风", "楼上老赵有痛风", "老赵"),
        ("楼上老赵有痛风。", "楼上老赵有痛风", "楼上老赵有痛风", "老赵"),
        ("我女兒身體不好，[有糖尿病]。", "有糖尿病", "我女兒身體不好，有糖尿病", "女兒"),
        ("我有个邻居，[得了肺癌]。", "得了肺癌", "我有个邻居，得了肺癌", "邻居"),
        ("老赵住院了。|@什么病？|[脑梗]。", "脑梗", "老赵住院了，脑梗", "老赵"),
        ("老赵住院了。|@唉，真让人担心。|[得的是脑梗]。", "得的是脑梗", "老赵住院了，得的是脑梗", "老赵"),
        ("老赵跟我说他有痛风。", "老赵跟我说他有痛风", "老赵跟我说他有痛风", "老赵"),
        ("老赵有痛风，我没有。", "老赵有痛风，我没有", "老赵有痛风", "老赵"),
        ("我给老伴打胰岛素。", "我打胰岛素", "我给老伴打胰岛素", "老伴"),
        ("@您女儿有糖尿病吗？|有。", "女儿有糖尿病", "女儿有糖尿病", "女儿"),
        ("My neighbor is sick. [Has diabetes].", "Has diabetes", "My neighbor is sick. Has diabetes", "neighbor"),
        ("Marge [has gout].", "I have gout", "Marge has gout", "Marge"),
    ],
)
def test_another_persons_illness_is_never_hers(script, claim, text, subject):
    memory, rejections = remember(script, claim, "discomfort")
    assert (memory.statement.text, memory.about, memory.subject) == (text, "other", subject)
    assert rejections


@pytest.mark.parametrize(
    ("script", "claim"),
    [
        ("老赵说：“天冷了。[我有风湿]。”", "我有风湿"),
        ("@您有糖尿病吗？|有，我妈有。", "有糖尿病"),
        ("@您女儿有糖尿病吗？|有。", "有糖尿病"),
        ("@您吃什么药？|我老伴吃阿司匹林。", "吃阿司匹林"),
        ("我女儿在上海。[有糖尿病]。", "有糖尿病"),
    ],
)
def test_nor_is_it_hers_by_way_of_a_quotation_or_a_question(script, claim):
    memory, _ = remember(script, claim, "discomfort")
    assert memory is None or memory.about == "other"


@pytest.mark.parametrize(
    "words", ["女儿带我去看了牙", "医生说我血脂高", "女儿说我瘦了", "我血压高，医生让少吃盐", "My knee hurts"]
)
def test_her_own_health_stays_hers_whoever_else_is_named(words):
    memory, rejections = remember(words, words, "discomfort")
    assert (memory.about, rejections) == ("self", [])


@pytest.mark.parametrize(
    ("script", "claim", "subject"),
    [
        ("[我女儿]在苏州，[是个会计]。", "我女儿是个会计", "女儿"),
        ("[我妹妹住宜蘭]。|[她有氣喘]。", "妹妹有氣喘", "妹妹"),
        ("@您儿子在哪儿上班？|海关。", "儿子在海关上班", "儿子"),
        ("My brother lives in Reno. He is a dentist.", "My brother is a dentist", "brother"),
        ("我外孙叫小东。|说错了，叫小冬。", "我外孙叫小冬", "外孙"),
    ],
)
def test_a_subject_may_be_carried_over(script, claim, subject):
    memory, rejections = remember(script, claim, "family", about="other", subject=subject)
    assert (memory.statement.text, memory.subject, rejections) == (claim, subject, [])


def test_a_wrong_subject_is_put_right_or_the_memory_dropped():
    memory, _ = remember("儿子是电工，女儿是会计。", "儿子是电工", "family", about="other", subject="女儿")
    assert memory.subject == "儿子"
    assert remember("我有痛风。", "有痛风", "discomfort", about="other", subject="女儿")[0] is None


def test_a_pronoun_that_could_be_either_of_two_people_is_left_alone():
    memory, _ = remember("儿子娶了媳妇，她是护士。", "儿子是护士", "family", about="other", subject="儿子")
    assert memory.statement.text == "儿子娶了媳妇，她是护士"


@pytest.mark.parametrize(
    ("script", "claim", "kept"),
    [
        ("我年轻时候身体好，[天天游泳]。", "天天游泳", "我年轻时候身体好，天天游泳"),
        ("[我抽烟]，现在戒了。", "我抽烟", "我抽烟，现在戒了"),
        ("[我爱吃糖]，那是以前。", "我爱吃糖", "我爱吃糖，那是以前"),
    ],
)
def test_an_old_habit_is_not_a_present_one(script, claim, kept):
    assert remember(script, claim, "habit")[0].statement.text == kept


def test_a_correction_wins_over_what_it_corrects():
    correction = "记错了，不是大同，是太原。"
    assert remember(f"我在大同念的中学。|{correction}", "我在太原念的中学")[1] == []
    memory, rejections = remember(f"[我在大同念的中学]。|{correction}", "我在大同念的中学")
    assert (memory, rejections[0].reason) == (None, "corrected")


@pytest.mark.parametrize(
    ("proposed", "kept"), [("七六年", "七六年"), ("76年", "七六年"), ("1976年", ""), ("六年", ""), ("八零年", "")]
)
def test_a_time_phrase_is_hers_and_belongs_to_the_fact(proposed, kept):
    memory, rejections = remember("七六年我调到包头，八零年又回来了。", "七六年我调到包头", time_phrase=proposed)
    assert memory.time_phrase == kept
    assert [rejection.reason for rejection in rejections] == ([] if kept else ["time_phrase"])
