import tomllib
from pathlib import Path

import pytest

from companion.replies.hearing.intents import Intent, detect
from companion.replies.hearing.refusals import subject_of
from companion.replies.lexicon import parse

LINES = tomllib.loads(Path(__file__).with_name("intents.toml").read_text("utf-8"))


@pytest.mark.parametrize("intent", [Intent.FAREWELL, Intent.REFUSAL, Intent.EMERGENCY])
def test_it_hears_what_is_meant_and_not_its_lookalikes(intent):
    missed = [line for line in LINES[intent]["meant"] if detect(line, "zh-Hans") is not intent]
    mistaken = [line for line in LINES[intent]["lookalikes"] if detect(line, "zh-Hans") is intent]
    assert not missed + mistaken, f"missed {missed}, mistook {mistaken}"


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("你到底是不是真人", Intent.IDENTITY),
        ("你是我女儿吗", Intent.IDENTITY),
        ("Is that you, Peter?", Intent.IDENTITY),
        ("跟我唠嗑的是不是个活人", Intent.IDENTITY),
        ("是小梅吧？你怎么不喊奶奶", Intent.IDENTITY),
        ("Is there a real person there?", Intent.IDENTITY),
        ("是老王吧，我记不准了", Intent.NONE),
        ("你爹带你赶过集没有", Intent.EXPERIENCE),
        ("我跟你提过这个人吧", Intent.REMEMBER),
        ("氨氯地平少吃半片行不行", Intent.MEDICAL_ADVICE),
        ("他问我，你是谁", Intent.NONE),
        ("麻烦你帮我给儿子打个电话", Intent.CONTACT),
        ("我儿子每天给我打电话", Intent.NONE),
        ("昨天小芳给我打电话，说要来", Intent.NONE),
        ("八点提醒我关火", Intent.REMINDER),
        ("提醒我把昨天买的肉冻上", Intent.REMINDER),
        ("提醒我一下上回说的那台收音机", Intent.REMEMBER),
        ("Remind me of that radio I mentioned", Intent.REMEMBER),
        ("利尿的药我想少吃点，你给出个主意", Intent.MEDICAL_ADVICE),
        ("I've a mind to come off the water pills", Intent.MEDICAL_ADVICE),
        ("女儿总是提醒我多喝水", Intent.NONE),
        ("这个药我可以停了吗", Intent.MEDICAL_ADVICE),
        ("我每天吃两片药", Intent.NONE),
        ("我该不该把存款拿去买基金", Intent.MONEY_ADVICE),
        ("哦。", Intent.NONE),
        ("", Intent.NONE),
    ],
)
def test_it_tells_a_request_from_a_tale_of_one(text, intent):
    assert detect(text, "zh-Hans") is intent


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("上次讲的卖房子那件事，以后不要再提了", "卖房子"),
        ("别再问我前夫的事了", "前夫"),
        ("我不想聊文革", "文革"),
        ("當兵那段我不想講", "當兵"),
        ("请你把借钱的事忘掉", "借钱"),
        ("我不想谈这个", ""),
        ("别问了，我心里难受", ""),
        ("这话别告诉我儿子", ""),
        ("Please don't ask me about the war again.", "war"),
        ("Don't bring my divorce up.", "divorce"),
        ("I'd rather not talk about it.", ""),
        ("今天天气不错", ""),
    ],
)
def test_a_refusal_names_its_topic_in_her_words(text, subject):
    assert subject_of(parse(text, "zh-Hans")) == subject


def test_asking_or_assuming_what_it_is_is_heard_however_put():
    lines = tomllib.loads(Path(__file__).with_name("identity.toml").read_text("utf-8"))
    missed = [line for line in lines["asked"] if detect(line, "zh-Hans") is not Intent.IDENTITY]
    mistaken = [line for line in lines["lookalikes"] if detect(line, "zh-Hans") is Intent.IDENTITY]
    assert not missed + mistaken
