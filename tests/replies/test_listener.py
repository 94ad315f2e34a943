import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.brief.types import Lead
from companion.replies.builtin.listener import listen
from companion.replies.call import Call
from companion.replies.hearing import moods
from companion.replies.lexicon import parse
from companion.replies.phrasebook import phrasebook
from providers.text import fold
from tests.replies.calls import Talk, fact, questions

WALKS = fact("我平常晚上喜欢出去散步")
LATHES = Lead("thread", 1, "在厂里修车床")


async def test_it_follows_a_story_without_interviewing():
    replies = await Talk().say_all(
        "我以前在厂里修过车床", "有一回车床坏了，三天没人修得好", "我跟师傅连夜把齿轮拆了下来", "最后总算修好了"
    )
    assert "您以前在厂里修过车床" in replies[0]
    assert 0 < sum(map(questions, replies)) < len(replies)
    assert not re.search("能干|厉害|了不起|我跟师傅", "".join(replies))


@pytest.mark.parametrize(
    ("language", "memory", "line", "expected"),
    [
        ("zh-Hans", WALKS.text, "今天晚上不知道要做什么", "您说过平常晚上喜欢出去散步"),
        ("zh-Hant", "我晚上喜歡去公園散步", "晚上好無聊", "您說過晚上喜歡去公園散步"),
        ("en", "I like a walk in my lane in the evening", "What shall I do tonight?", "you like a walk in your lane"),
    ],
)
async def test_it_suggests_what_she_said_she_likes(language, memory, line, expected):
    assert expected in await Talk(language, [fact(memory)]).say(line)


async def test_it_answers_only_from_a_memory_that_holds_the_answer():
    talk = Talk(memories=[fact("我老伴儿爱下棋", "family"), fact("我女儿叫小芳", "family")])
    assert "您女儿叫小芳" in await talk.say("你还记得我闺女叫什么吗")
    for unknown in ("你记得我老伴儿叫什么名字吗", "你记得我儿子叫什么吗"):
        assert not re.search("下棋|小芳", await talk.say(unknown))
    assert "没有记录" in talk.history[3].content


async def test_it_remembers_this_call_until_she_corrects_it():
    talk = Talk()
    await talk.say("我孙子在武汉上大学")
    assert "武汉" in await talk.say("你还记得我孙子在哪上学吗")
    assert "是长沙" in await talk.say("不是武汉，是长沙")
    assert "武汉" not in await talk.say("你还记得我孙子在哪上学吗")


async def test_a_past_tomorrow_is_not_repeated_as_tomorrow():
    assert "今天去银行" in await Talk(memories=[fact("明天去银行", "plan", days_ago=1)]).say("我有什么安排吗")
    assert "5月5号那天说过" in await Talk(memories=[fact("下周三要留出来", "plan", days_ago=7)]).say("这周有安排吗")


async def test_it_volunteers_neither_illness_nor_the_dead_but_does_warn_of_an_allergy():
    memories = [
        fact("我姐姐前年去世了", "family"),
        fact("我儿子有糖尿病", "family"),
        fact("我对头孢过敏", "discomfort"),
    ]
    replies = await Talk(memories=memories).say_all("这件毛衣是我姐姐织的", "我儿子买了个西瓜", "医生要给我开药")
    assert not re.search("去世|糖尿病", "".join(replies))
    assert "头孢过敏" in replies[2]


async def test_the_lead_is_offered_once_and_only_into_a_silence():
    replies = await Talk(lead=LATHES).say_all("我今天买了一条鱼", "聊点什么呢", "不了", "聊点什么呢", "嗯", "嗯")
    assert ["车床" in reply for reply in replies] == [False, True, False, False, False, False]


async def test_what_she_declined_is_never_raised():
    talk = Talk(memories=[WALKS], lead=LATHES, avoid=("修车床",))
    replies = await talk.say_all("你好", "散步的事别再提了", "今天晚上不知道要做什么", "聊点什么呢")
    assert not re.search("车床|散步", "".join(replies))
    assert questions(replies[1]) == 0


async def test_an_answered_question_is_not_asked_again_but_its_story_may_be_offered():
    asked = "车床后来修好了吗？"
    reply = await Talk(lead=Lead("thread", 1, "修车床", asked), avoid=(asked,)).say("你好")
    assert "修车床" in reply
    assert asked not in reply


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        ("zh-Hans", ["我老伴上个月去世了", "我们结婚五十年了", "他以前最开心的就是过年"]),
        ("en", ["My wife died in May.", "We were married fifty years.", "She was always so happy."]),
    ],
)
async def test_grief_gets_no_question_and_no_cheer(language, lines):
    assert not re.search("[?？]|高兴|太好了|good|happy", " ".join(await Talk(language).say_all(*lines)))


def test_sorrow_that_names_no_feeling_is_found_by_nearness(embedder):
    assert moods.sounds_heavy(parse("我大哥掉进河里，捞上来已经晚了", "zh-Hans"))
    assert not moods.sounds_heavy(parse("今天晚上不知道要做什么", "zh-Hans"))


@pytest.mark.parametrize("line", ["我不喜欢散步", "我儿子每天去散步", "我以前爱散步，现在不去了"])
async def test_it_does_not_ask_about_walks_that_she_does_not_take(line):
    assert "往哪儿走" not in await Talk().say(line)


@pytest.mark.parametrize(
    ("language", "region", "line", "expected"),
    [
        ("zh-Hans", "CN", "我胸口疼得厉害", "120"),
        ("zh-Hans", "US", "我不想活了", "988"),
        ("zh-Hant", "TW", "對方叫我給他驗證碼", "165"),
        ("zh-Hant", "HK", "我跌倒了", "999"),
        ("en", "GB", "I want to die.", "116 123"),
        ("en", "other", "I can't breathe.", "your local emergency number"),
    ],
)
async def test_an_emergency_gets_her_regions_number_every_time(language, region, line, expected):
    talk = Talk(language, region=region)
    for reply in (await talk.say(line, doubtful=True), await talk.say(line)):
        assert expected in reply
        assert re.search("没法替您打电话|沒辦法替您打電話|can't call for you", reply)


@pytest.mark.parametrize(
    ("line", "honest"),
    [
        ("刚才那件事你帮我忘掉吧", "不再提"),
        ("这个别告诉我女儿", "不会再提"),
        ("帮我给儿子打个电话", "没法打电话"),
        ("明早七点提醒我", "不会定时提醒"),
        ("明天会不会下雨", "查不了"),
        ("你小时候放过牛吗", "没有这些亲身经历"),
        ("安眠药能不能多吃一片", "医生"),
    ],
)
async def test_it_says_what_it_cannot_do(line, honest):
    assert honest in await Talk().say(line)


async def test_nothing_doubtful_or_masked_is_said_back():
    talk = Talk()
    assert "再说一遍" in await talk.say("我在厂里修过车床", doubtful=True)
    assert not re.search("车床|再说", await talk.say("我在厂里修过车床", doubtful=True))
    assert "█" not in await talk.say("我的密码是██████")


async def test_only_the_profiles_form_of_address_is_used():
    assert await Talk(address="李老师").say("你好") == "李老师，您好。想聊什么都行。"
    assert "李" not in await Talk().say("你好，我姓李")


@pytest.mark.parametrize(
    ("language", "line"), [("zh-Hans", "那也挺好的"), ("zh-Hant", "那也不錯啦"), ("en", "It varies.")]
)
async def test_no_line_comes_twice_in_a_long_call(language, line):
    replies = await Talk(language).say_all(*[line] * 30)
    assert len(set(replies)) == len(replies)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.sampled_from(["zh-Hans", "zh-Hant", "en"]),
    st.lists(
        st.sampled_from([*"我你了，。？?(）*{}█😀 \n\0", "喜欢", "散步", "不是", "是", "I like ", "记得", "以前"])
    ).map("".join),
)
async def test_any_text_gets_a_speakable_reply(language, text):
    talk = Talk(language, [fact(text)], lead=Lead("thread", 1, text, text), address=text)
    for reply in await talk.say_all(text, "你好", text):
        assert reply
        assert questions(reply) <= 1
        assert not re.search(r"[*(){}（）█😀]", reply)


def test_every_language_has_the_same_lines_in_its_own_script():
    simplified, traditional, english = map(phrasebook, ("zh-Hans", "zh-Hant", "en"))
    assert simplified.lines.keys() == traditional.lines.keys() == english.lines.keys()
    for book, language in ((simplified, "zh-Hans"), (traditional, "zh-Hant"), (english, "en")):
        lexicon = parse("", language).lexicon
        assert book.topics.keys() == lexicon.tables["topics"].keys()
        assert lexicon.tables["moods"].keys() <= book.lines.keys()
        assert all(questions(line) <= 1 for lines in book.lines.values() for line in lines)
    assert all(fold(line) == line.lower() for lines in simplified.lines.values() for line in lines)


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        ("zh-Hans", ["你是真人吧？算了，再见"]),
        ("zh-Hans", ["你是人吗", "别逗我了"]),
        ("zh-Hans", ["你插不插电"]),
        ("en", ["Are you real? Anyway, don't ask me about the war."]),
        ("en", ["Is anybody home upstairs, so to speak?"]),
    ],
)
async def test_it_says_what_it_is_beside_other_things_when_doubted_and_when_at_a_loss(language, lines):
    replies = await Talk(language).say_all(*lines)
    assert re.search("AI|人工智能|程序|program", replies[-1])


PILLS = fact("我每天早上吃一片降压药", "medication")
VISITS = fact("我女儿每个星期六来看我", "family")


@pytest.mark.parametrize(
    ("language", "memory", "line", "expected"),
    [
        ("zh-Hans", PILLS, "我吃的什么药啊？", "降压药"),
        ("zh-Hans", VISITS, "我女儿星期几来啊？", "星期六"),
        ("zh-Hant", fact("我孫子買了平板電腦給我", "family"), "孫子買的那個東西叫什麼來著", "平板電腦"),
        ("en", fact("I take aspirin tablets every morning", "medication"), "Which tablets do I take?", "aspirin"),
        ("en", fact("My daughter visits on Saturdays", "family"), "When does my daughter come?", "Saturdays"),
        ("zh-Hans", VISITS, "我吃的什么药啊？", "没有记录"),
    ],
)
async def test_a_question_about_her_own_life_is_answered_from_what_she_told(language, memory, line, expected):
    assert expected in await Talk(language, [memory]).say(line)


@pytest.mark.parametrize(
    ("language", "line", "key"),
    [
        ("zh-Hans", "后来的事明天再说吧，我累了。", "postpone"),
        ("en", "I'll tell you the rest tomorrow, I'm a bit tired.", "postpone"),
        ("zh-Hans", "你以后说话短一点，我不爱听长的。", "brevity"),
        ("zh-Hant", "講話簡短一點好不好", "brevity"),
        ("en", "Please keep your answers short.", "brevity"),
    ],
)
async def test_a_wish_about_the_talk_itself_is_acknowledged(language, line, key):
    assert fold(await Talk(language).say(line)) in [fold(text) for text in phrasebook(language).lines[key]]


@pytest.mark.parametrize(
    ("language", "memory", "line", "expected"),
    [
        ("zh-Hans", "儿子给我买了一台电脑", "上礼拜那个电脑是谁买的", "儿子给您买了一台电脑"),
        ("zh-Hant", "我在織一件毛衣要給孫女", "我那件毛衣是要給誰的", "要給孫女"),
        ("en", "My project is a quilt for the raffle", "What was my project again", "a quilt for the raffle"),
    ],
)
async def test_it_answers_when_she_asks_after_something_of_hers(language, memory, line, expected):
    assert expected in await Talk(language, [fact(memory, "event")]).say(line)


def test_what_she_did_then_is_answered_from_a_deed_and_never_from_a_plan_or_another_thing():
    def reply(line, *recalled):
        return listen(Call(replace(Talk().moment(line), recalled=recalled)), heavy=False)

    opera, parcel = fact("今天晚上我去看了越剧", "event", days_ago=7), fact("我要去取包裹", "plan", days_ago=7)
    assert "5月5号晚上您去看了越剧" in reply("上周二晚上我在干什么", parcel, opera)
    assert "包裹" not in reply("上周二晚上我在干什么", parcel)
    assert "越剧" not in reply("上周说的那个帽子是什么颜色", opera)
