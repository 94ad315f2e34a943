import pytest

from companion.grounding.gate import check
from tests.builtin.talk import dialogue, extract, remembered


@pytest.mark.parametrize(
    ("said", "text", "category"),
    [
        ("嗯，那个，我我最爱吃糖醋排骨啊。", "我最爱吃糖醋排骨", "preference"),
        ("我最討厭吃苦瓜了。", "我最討厭吃苦瓜了", "preference"),
        ("我以前爱喝酒，现在不了。", "我以前爱喝酒，现在不了", "preference"),
        ("以后你跟我说话简短一点。", "以后你跟我说话简短一点", "preference"),
        ("我每天下午都要去廟口下棋。", "我每天下午都要去廟口下棋", "habit"),
        ("我年轻那阵儿在文工团拉手风琴。", "我年轻那阵儿在文工团拉手风琴", "profile"),
        ("去年夏天，闺女带我坐了回邮轮。", "去年夏天，闺女带我坐了回邮轮", "event"),
        ("礼拜三给我留出来。", "礼拜三给我留出来", "plan"),
        ("那个降糖药我这两天没吃。", "那个降糖药我这两天没吃", "medication"),
        ("管血压的那个，氨氯地平，我是早起来一片。", "管血压的那个，氨氯地平，我是早起来一片", "medication"),
        ("Well, I can't stand oatmeal, you know.", "I can't stand oatmeal", "preference"),
    ],
)
def test_a_fact_is_kept_in_her_own_tidied_words(said, text, category):
    [memory] = extract(said).memories
    assert (memory.statement.text, memory.category, memory.about) == (text, category, "self")


@pytest.mark.parametrize(
    "turns",
    [
        ["今天中午吃了个盒饭。", "外头谁家狗叫唤。", "行了挂了吧。"],
        ["你大点声，给我放个歌。"],
        ["你说我是不是得了抑郁症啊？"],
        ["我闺女是做啥的，你记得吗？"],
        ["要是我当年去了部队，现在怎么也是个团长了。"],
        ["我做梦都想去趟北京，这辈子还没去过呢。"],
        ["昨天看那个片子，一个老头得了癌症，儿子在美国。", "后来他还学会了画画。"],
        ["人家都说我有糖尿病，其实没有。"],
        ["我们楼有个人得了肺结核。"],
        ["other: 我最爱吃螺蛳粉。", "companion: 您一定很会做菜。", "嗯。"],
        ["If I'd had the money I would have been a vet."],
        ["On my show the sister turned out to be a spy. She had cancer too."],
    ],
)
def test_what_she_did_not_assert_of_her_life_leaves_nothing(turns):
    found = extract(*turns)
    assert (found.memories, found.stories, found.summary) == ((), (), ())


@pytest.mark.parametrize(
    ("turns", "subject"),
    [
        (["桂香得了肺炎。"], "桂香"),
        (["我们单位老贺脑梗了。"], "老贺"),
        (["我有个同事得了胃癌。"], "同事"),
        (["老周跟我说他血糖高。"], "老周"),
        (["我每天给老伴儿打胰岛素。"], "老伴儿"),
        (["companion: 您老伴身体怎么样？", "有冠心病，天天吃药。"], "老伴"),
        (["我哥哥在乡下。", "companion: 他身体还好吗？", "腿不好，有风湿。"], "哥哥"),
        (["Harriet has dementia now."], "Harriet"),
    ],
)
def test_an_illness_of_someone_else_names_them(turns, subject):
    memories = extract(*turns).memories
    assert memories[-1].type == "health"
    assert all((m.about, m.subject) == ("other", subject) and subject in m.statement.text for m in memories)


@pytest.mark.parametrize(
    "turns", [["女儿说我血压太高了。"], ["我老伴有高血压。", "昨晚没睡好。"], ["我闺女血糖高，我就是腿肚子老抽筋。"]]
)
def test_her_own_health_stays_hers_beside_other_people(turns):
    memory = extract(*turns).memories[-1]
    assert (memory.type, memory.about) == ("health", "self")


def test_facts_in_one_unpunctuated_breath_are_parted():
    memories = extract("我爱吃柿饼我儿子在郑州当老师我每天晚上吃一片安眠药").memories
    assert [memory.category for memory in memories] == ["preference", "family", "medication"]


def test_a_fact_said_twice_is_one_memory_and_its_opposite_is_another():
    assert remembered("我爱喝豆浆。", "我就爱喝豆浆。", "我不爱喝豆浆。") == ["我爱喝豆浆", "我不爱喝豆浆"]


def test_a_passing_state_is_marked_and_keeps_her_time_phrase():
    headache, diabetes = extract("这两天我有点头疼。", "我有糖尿病。").memories
    assert (headache.passing, headache.time_phrase, diabetes.passing) == (True, "这两天", False)


def test_her_correction_replaces_the_slip():
    assert remembered("我孙女叫小雨。", "讲错了，叫小玉。") == ["我孙女叫小玉"]


@pytest.mark.parametrize(
    ("question", "answer", "text"),
    [
        ("真好。那您平时几点起床呀？", "五点半。", "我平时五点半起床"),
        ("您孙女叫什么名字？", "妞妞。", "我孙女叫妞妞"),
        ("您喜欢喝绿茶还是红茶？", "红茶。", "我喜欢喝红茶"),
        ("您喜欢听戏吗？", "不喜欢。", "我不喜欢听戏"),
        ("Lovely. Where did you grow up?", "Akron.", "I grew up in Akron"),
    ],
)
def test_a_bare_answer_takes_the_frame_of_the_question(question, answer, text):
    found = extract(f"companion: {question}", answer)
    assert [memory.statement.text for memory in found.memories] == [text]
    assert [answered.question for answered in found.answers] == [1]


@pytest.mark.parametrize("reply", ["今天风挺大。", "不记得了。", "嗯。", "不想说这个。"])
def test_a_reply_that_is_no_answer_borrows_nothing(reply):
    found = extract("companion: 您最喜欢吃什么？", reply)
    assert (found.memories, found.answers) == ((), ())


@pytest.mark.parametrize("said", ["我爱穿毛呢", "我现在在太原住", "我有呃逆的毛病", "不过生日是我的老规矩"])
def test_tidying_never_cuts_into_a_word(said):
    assert remembered(f"{said}。") == [said]


@pytest.mark.parametrize(
    ("said", "word", "category"),
    [
        ("我早先呢，就那个，在皮革厂熟皮子，熟了二十来年。", "熟皮子", "profile"),
        ("我天刚亮就上土坡喊两嗓子。", "喊两嗓子", "habit"),
        ("前年，不对，是去年，闺女陪我逛了趟平遥。", "平遥", "event"),
        ("上个月跟街坊他们去承德玩了两天。", "承德", "event"),
    ],
)
def test_a_lasting_fact_in_roundabout_words_is_kept(said, word, category):
    [memory] = [memory for memory in extract(said).memories if word in memory.statement.text]
    assert (memory.category, memory.about) == (category, "self")


@pytest.mark.parametrize(
    "turns",
    [
        ["老雷跟我说我在油田开了十年车我现在天天钓鱼"],
        ["夜里做了个梦，我开了家布店。我还雇了人。"],
        ["我有两架飞机，哈哈，逗你玩呢。"],
        ["我就怕以后得糖尿病。"],
        ["吃阿司匹林伤不伤胃啊"],
        ["满仓在林场干了二十年。"],
        ["我们那个组的老邵，肝硬化。"],
        ["我去看了看我堂哥。", "肺癌晚期。"],
        ["The lady I play cards with has glaucoma."],
    ],
)
def test_what_is_not_true_of_her_is_not_remembered_as_hers(turns):
    found = extract(*turns).memories
    assert not [memory for memory in found if memory.about == "self" and "堂哥" not in memory.statement.text]


@pytest.mark.parametrize(
    "said",
    [
        "和我一块儿练剑的老蔺得了青光眼。",
        "跟我同屋的秀芝有哮喘。",
        "跟我住一屋的那个老太太晚上老失眠。",
        "我常去的那家理发店的老板得了痛风。",
        "我婆姨有风湿病。",
        "我家老嗲得了甲亢。",
        "A woman I used to work with had a stroke.",
    ],
)
def test_the_illness_of_someone_described_through_her_is_not_hers(said):
    assert not [memory for memory in extract(said).memories if memory.about == "self"]


@pytest.mark.parametrize(
    ("turns", "text"),
    [
        (["厂里人都叫我孙师傅。"], "厂里人都叫我孙师傅"),
        (["companion: 怎么称呼您？", "老葛。"], "称呼我老葛"),
        (["虾我沾不得，过敏。"], "虾我沾不得，过敏"),
        (["companion: 您喜欢唱歌还是跳舞？", "后一个。"], "我喜欢跳舞"),
        (["companion: 您以前教语文还是数学？", "数学。"], "我以前教数学"),
        (["companion: 老家在哪儿呀？", "保定。"], "我老家在保定"),
        (["我修了四十年钟表记性从来不差就是这两天钥匙老找不着"], "我修了四十年钟表"),
    ],
)
def test_a_fact_in_pieces_passes_the_gate_whole(turns, text):
    checked, _ = check(extract(*turns), dialogue(*turns))
    assert (text, "self") in [(memory.statement.text, memory.about) for memory in checked.memories]


def test_a_question_with_no_subject_is_not_about_her_after_talk_of_another():
    found = extract("我女儿爱吃汤圆。", "companion: 是喜欢芝麻的，还是花生的？", "芝麻的。").memories
    assert not [memory for memory in found if memory.about == "self"]


@pytest.mark.parametrize(
    "said", ["你下回提醒我给孙子买生日礼物。", "下星期二有人来装宽带。", "Remind me to post the card."]
)
def test_an_errand_or_a_caller_to_come_is_a_plan(said):
    assert [memory.category for memory in extract(said).memories] == ["plan"]
