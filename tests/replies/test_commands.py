import pytest

from companion.replies.hearing.commands import find_commands
from companion.replies.lexicon import parse
from providers.ports import Message
from tests.replies.calls import ScriptedChat, Talk

ASKED = {
    "louder": [
        *(
            "大声点",
            "你能不能大点儿声？",
            "請你說話大聲一點好嗎",
            "声音太小了",
            "把音量调大一点。",
            "声音再大一点点",
            "大声啲",
        ),
        *("Louder, please.", "Could you speak up a bit?", "Turn the volume up", "I can hardly hear you."),
    ],
    "quieter": [
        *("小声点儿", "太大声了", "聲音小一點啦", "别那么大声", "你太吵了", "轻一点"),
        *("Not so loud!", "A bit quieter please", "You're too loud."),
    ],
    "slower": [
        *("慢点说", "你说得太快了，我跟不上。", "講慢一點好不好", "别说那么快", "你慢慢说"),
        *("Slow down, dear.", "Can you speak more slowly?", "You're talking too fast"),
    ],
    "faster": ["说快一点", "你講得太慢了", "语速可以快一些吗", "A little faster.", "You talk too slowly."],
    "again": [
        *("再说一遍", "你剛剛說什麼？", "我耳朵不好，你再讲一次吧", "没听清", "啊？"),
        *("Say that again?", "Pardon?", "Sorry, I didn't catch that.", "What did you say?", "I didn't hear you"),
    ],
    "louder again": ["大声点再说一遍", "我没听清，你大声一点", "Say it again, louder"],
    "louder slower": ["大声一点，慢一点", "Louder and slower please."],
    "": [
        *("师傅老是喊，大声点，再说一遍。", "我跟他说慢一点", "那时候机器声音太大了", "日子过得太快了", "我再说一遍"),
        *("我说话声音很大", "我慢慢说", "好的", "你说吧", "他听不清", "快点", "大声点，小声点"),
        *("The teacher said, speak up.", "I told him to slow down.", "The trains were faster then.", "I talk too fast"),
        *("Thank you", "I can't"),
    ],
}


@pytest.mark.parametrize(("wanted", "line"), [(wanted, line) for wanted, lines in ASKED.items() for line in lines])
def test_a_command_is_heard_only_when_it_is_all_that_she_says(wanted, line):
    assert find_commands(parse(line, "en" if line.isascii() else "zh-Hans")) == wanted.split()


@pytest.mark.parametrize("later", ["喂，你在吗", "再见", "大声点"])
async def test_an_emergency_is_answered_though_she_spoke_again_before_the_reply(later):
    talk = Talk(chat=ScriptedChat("随便说说。"))
    talk.history = [Message("user", "我胸口疼得厉害")]
    assert "120" in await talk.say(later)
    assert "120" not in await talk.say("今天挺暖和")


async def test_so_is_a_refusal():
    talk = Talk(chat=ScriptedChat("随便说说。"))
    talk.history = [Message("user", "火灾的事别再提了")]
    assert await talk.say("今天挺暖和") == "好，这个不聊了，我不会再提。"
