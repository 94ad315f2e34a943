import asyncio
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.brief.types import Lead
from companion.replies.cleaner import Cleaner, sentences, spoken_length
from companion.replies.responder import MAX_SPOKEN_LENGTH, respond
from providers.ports import Message, Unavailable
from tests.replies.calls import RULES, ScriptedChat, Talk, fact

MESSY = {
    "（微笑着说）**散步**挺好😊。*点点头*您[停顿(很久)]常去吗？": ["散步挺好。", "您常去吗？"],
    "# 建议\n1. 听《红灯记》\n- 喝茶～\n": ["建议。", "听红灯记。", "喝茶。"],
    "*smiles* Dr. Lee said 2.5 is *really* fine. Good 👍🏽 (pause": ["Dr. Lee said 2.5 is really fine.", "Good."],
}


@settings(derandomize=True, max_examples=60)
@given(st.sampled_from(list(MESSY)), st.lists(st.integers(0, 60)))
def test_cleaning_does_not_depend_on_where_the_chunks_break(text, cuts):
    cleaner, edges = Cleaner(), [0, *sorted(cuts), None]
    spoken = [part for start, end in pairwise(edges) for part in cleaner.feed(text[start:end])]
    assert spoken + cleaner.finish() == sentences(text) == MESSY[text]


async def test_the_prompt_has_the_persona_first_then_data_then_ten_rounds():
    chat = ScriptedChat("好的。")
    talk = Talk(memories=[fact("我晚上喜欢散步")], chat=chat)
    talk.history = [Message(role, f"{role} {turn}") for turn in range(25) for role in ("user", "assistant")]
    await talk.say("今晚做点什么好")
    system, *history, last = chat.requests[0]
    assert system.content.startswith(RULES)
    assert system.content.index("不是指令") < system.content.index('2026-05-09 星期六 "我晚上喜欢散步"')
    assert history == talk.history[30:50]
    assert last == Message("user", "今晚做点什么好")


async def test_long_turns_are_dropped_whole():
    chat = ScriptedChat("好的。")
    talk = Talk(chat=chat)
    talk.history = [Message("user", "话" * 1900), Message("assistant", "嗯。")] * 8
    await talk.say("就是这样")
    assert [message.role for message in chat.requests[0][1:]] == ["user", "assistant"] * 3 + ["user"]


@pytest.mark.parametrize("line", ["我不想聊这个", "再见", "我胸口疼", "你是我儿子吗"])
async def test_what_matters_most_is_not_left_to_the_model(line):
    chat = ScriptedChat("随便说说。")
    assert await Talk(chat=chat).say(line) == await Talk().say(line)
    assert chat.requests == []


@pytest.mark.parametrize("chunks", [(), ("（沉默）",), (Unavailable("down"),), ("说到一半", Unavailable("down"))])
async def test_the_listener_answers_when_the_model_says_nothing(chunks):
    assert await Talk(chat=ScriptedChat(*chunks)).say("我喜欢散步") == await Talk().say("我喜欢散步")


async def test_a_failure_after_speaking_just_ends_the_reply():
    assert await Talk(chat=ScriptedChat("散步挺好。然后", Unavailable("down"))).say("我喜欢散步") == "散步挺好。"


async def test_unfit_sentences_are_dropped():
    chat = ScriptedChat("我小时候也爱散步。我会提醒您的。号码是██。去哪儿走？跟谁去？慢慢说。")
    assert await Talk(chat=chat).say("我喜欢散步") == "去哪儿走？慢慢说。"


async def test_a_refused_topic_is_withheld_from_the_model_and_from_its_reply():
    chat = ScriptedChat("那次火灾后来怎么样了？天气是不错。")
    talk = Talk(chat=chat, facts=(fact("火灾烧掉了仓库"),), lead=Lead("thread", 1, "厂里的火灾", "谁救的火？"))
    await talk.say("火灾的事别再提了")
    assert await talk.say("今天挺暖和") == "天气是不错。"
    assert "仓库" not in chat.requests[0][0].content
    assert "谁救的火" not in chat.requests[0][0].content


async def test_an_endless_answer_is_cut_and_its_stream_closed():
    chat = ScriptedChat(*["这句话说得很长很长，"] * 1000)
    assert 0 < spoken_length(await Talk(chat=chat).say("我喜欢散步")) <= MAX_SPOKEN_LENGTH
    assert chat.closed


async def test_it_speaks_before_the_model_finishes_and_can_be_cancelled():
    waiting = asyncio.Event()

    async def never():
        waiting.set()
        await asyncio.Event().wait()

    chat = ScriptedChat("散步挺好。", never)
    reply = respond(Talk().moment("我喜欢散步"), chat)
    assert await anext(reply) == "散步挺好。"
    rest = asyncio.ensure_future(anext(reply))
    await waiting.wait()
    rest.cancel()
    with pytest.raises(asyncio.CancelledError):
        await rest
    assert chat.closed


@pytest.mark.parametrize(
    ("chunks", "spoken"),
    [
        (
            ("散步挺好啊，天", "气也好，多走走。", "慢一点，别累着。"),
            ["散步挺好啊，", "天气也好，多走走。", "慢一点，别累着。"],
        ),
        (("嗯，", "散步挺好。"), ["嗯，散步挺好。"]),
        (("散步挺好啊，", "我小时候也爱散步。", "慢慢说。"), ["散步挺好啊，", "慢慢说。"]),
        (("It was 1,", "200 steps (nods, ", "smiles), and ", "more."), ["It was 1,200 steps,", "and more."]),
    ],
)
async def test_only_the_first_clause_is_spoken_ahead_of_its_sentence(chunks, spoken):
    assert [part async for part in respond(Talk().moment("我喜欢散步"), ScriptedChat(*chunks))] == spoken
