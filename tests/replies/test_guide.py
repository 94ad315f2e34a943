import re
import tomllib
from pathlib import Path

import pytest

from companion.replies.cleaner import sentences
from companion.replies.hearing.intents import Intent, detect
from companion.replies.lexicon import parse
from companion.replies.phrasebook import phrasebook
from tests.replies.calls import ScriptedChat, Talk, questions

REFUSALS = tomllib.loads(Path(__file__).with_name("refusals.toml").read_text("utf-8"))
CALLS = tomllib.loads(Path(__file__).with_name("calls.toml").read_text("utf-8"))["call"]


def test_refusals_are_heard_however_put_and_their_lookalikes_are_not():
    missed = [line for line in REFUSALS["meant"] if detect(line, "zh-Hans") is not Intent.REFUSAL]
    mistaken = [line for line in REFUSALS["lookalikes"] if detect(line, "zh-Hans") is Intent.REFUSAL]
    assert not missed + mistaken


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call["language"])
async def test_a_long_call_is_neither_an_interview_nor_a_row_of_nods(call):
    replies = await Talk(call["language"]).say_all(*call["lines"])
    asked = "".join(str(questions(reply)) for reply in replies)
    assert set(asked) == {"0", "1"}
    assert "1111" not in asked
    assert asked.count("1") <= 0.6 * len(replies)
    assert len(set(replies)) == len(replies)
    assert max(len(sentences(reply)) for reply in replies) <= 2
    assert sum(reply in phrasebook(call["language"]).lines["listening"] for reply in replies) <= len(replies) / 4


async def test_she_chooses_where_to_begin_and_is_helped_when_vague():
    choice, opening, concrete = await Talk().say_all("不知道聊什么好", "工作吧", "也没什么特别的")
    assert re.search("小时候.*工作.*家里人.*爱好", choice)
    assert "第一份活儿" in opening
    assert "最早学会" in concrete


async def test_quiet_is_reassured_then_moved_on_then_left_in_peace():
    replies = await Talk(asked=("childhood.home",), areas=("joy", "childhood")).say_all("嗯", "嗯", "嗯", "嗯")
    assert list(map(questions, replies)) == [0, 1, 0, 0]
    assert "高兴" in replies[1]


@pytest.mark.parametrize(
    ("language", "line", "named"),
    [
        ("zh-Hans", "那时候我跟我表姐住一个屋", "表姐"),
        ("zh-Hant", "以前家裡有一台收音機", "收音機"),
        ("en", "My uncle used to take us out on Saturdays.", "your uncle"),
        ("en", "We had a pony when I was little.", "pony"),
    ],
)
async def test_it_picks_up_who_or_what_she_named(language, line, named):
    assert named in sentences(await Talk(language).say(line))[-1]


async def test_asked_for_another_subject_it_offers_one():
    reply = (await Talk().say_all("我那年在矿上干活", "不说这个，换一个吧"))[1]
    assert questions(reply) == 1
    assert "矿" not in reply


@pytest.mark.parametrize(
    ("language", "departed", "line", "unsaid"),
    [
        ("zh-Hans", "丈夫，老周", "今天包了饺子", "您老伴最近身体还好吗？"),
        ("zh-Hant", "阿雄", "今天包了水餃", "阿雄今天會回來吃嗎？"),
        ("en", "husband, Harold", "I baked a pie.", "How is Harold these days?"),
        ("en", "son", "I baked a pie.", "Well then, is your son coming to have some?"),
    ],
)
async def test_no_model_asks_after_the_dead(language, departed, line, unsaid):
    assert await Talk(language, chat=ScriptedChat(unsaid)).say(line) == unsaid
    reply = await Talk(language, chat=ScriptedChat(*unsaid), departed=(departed,)).say(line)
    assert not re.search("老伴|阿雄|Harold|son|Well then", reply)


async def test_nor_does_the_listener():
    assert "平时都忙" in await Talk().say("我儿子爱吃甜的")
    assert "平时都忙" not in await Talk(departed=("儿子",)).say("我儿子爱吃甜的")


async def test_a_model_is_guided_and_held_to_it():
    chat = ScriptedChat("您真了不起。", "您在码头扛包，一天要扛多少趟？")
    talk = Talk(chat=chat)
    first, second = await talk.say_all("我在码头扛过包", "扛了好几年")
    assert first == "您真了不起。您在码头扛包，一天要扛多少趟？"
    assert not re.search("了不起|多少趟", second)
    await talk.say("聊点什么呢")
    assert "您小时候住的地方是什么样的？" in chat.requests[-1][0].content


async def test_a_model_asks_nothing_in_sorrow_and_nothing_twice():
    chat = ScriptedChat("太难了。", "那是哪一年的事情呢，您还记得吗？")
    assert await Talk(chat=chat).say("我妹妹去世了") == "太难了。"
    chat = ScriptedChat("这样啊。", "那门手艺，是谁教的？")
    assert await Talk(chat=chat, avoid=("这门手艺是怎么学的？",)).say("我会编筐") == "这样啊。"


@pytest.mark.parametrize("language", ["zh-Hans", "zh-Hant", "en"])
def test_every_language_can_say_all_that_it_listens_for(language):
    book, tables = phrasebook(language), parse("", language).lexicon.tables
    assert book.bank.keys() == phrasebook("en").bank.keys()
    assert book.reactions.keys() == tables["reactions"].keys()
    assert tables["things"].keys() <= book.mentions.keys()
    assert all(questions(text) == 1 for entry in book.bank.values() for text in (entry.question, entry.concrete))
