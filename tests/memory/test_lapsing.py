"""How long a fact holds, over many wordings."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from memory.expiry import lapses_at

TUESDAY = datetime(2026, 3, 3, 9, tzinfo=ZoneInfo("Asia/Shanghai"))


@pytest.mark.parametrize(
    ("category", "text", "days"),
    [
        ("medication", "这个眼药水得点五天", 7),
        ("medication", "这个中药先喝半个月看看", 17),
        ("medication", "I'm on antibiotics for a week", 9),
        ("family", "女兒去日本玩五天", 7),
        ("family", "My son's away in Spain for a fortnight", 16),
        ("family", "我老伴住院了", 30),
        ("family", "外孙礼拜五考驾照", 3),
        ("plan", "I've got the dentist a week on Friday", 10),
        ("discomfort", "我这两天吃东西就吐", 4),
        ("event", "I have my stitches removed in ten days", 10),
        ("discomfort", "我牙疼了两天了", 14),
        ("discomfort", "I've come down with a chesty cough", 14),
    ],
)
def test_it_ends_with_the_term_that_her_words_give(category, text, days):
    assert (lapses_at(text, category, TUESDAY, passing=category == "plan") - TUESDAY).days == days


@pytest.mark.parametrize(
    ("category", "text"),
    [
        ("discomfort", "今天查出来有糖尿病"),
        ("discomfort", "我昨天才晓得我对海鲜过敏"),
        ("discomfort", "I was diagnosed with glaucoma yesterday"),
        ("plan", "我這禮拜開始學國畫了"),
    ],
)
def test_what_began_on_one_day_lasts_though_an_extractor_calls_it_passing(category, text):
    assert lapses_at(text, category, TUESDAY, passing=True) is None


@pytest.mark.parametrize(
    ("category", "text"),
    [
        ("discomfort", "我耳朵有点背"),
        ("discomfort", "我冬天就咳嗽"),
        ("discomfort", "I'm a bit deaf in my left ear"),
        ("medication", "我的慢性病藥一次拿三個月"),
        ("family", "我女兒禮拜六都會回來陪我吃飯"),
        ("family", "我孙女下个月满十岁她叫朵朵"),
        ("family", "我儿子一个礼拜要上六天班"),
        ("family", "我女儿在住院部当护士"),
        ("family", "My son is away at sea most of the year"),
        ("diet", "我吃海鮮會拉肚子"),
        ("discomfort", "我吹冷气就感冒"),
        ("event", "I learned to swim in ten days"),
        ("family", "My daughter stays for a fortnight in the summer"),
        ("family", "孫子暑假都來住一個月"),
        ("profile", "我从老家到北京要坐两天火车"),
    ],
)
def test_a_day_or_a_length_of_time_does_not_end_a_lasting_fact(category, text):
    assert lapses_at(text, category, TUESDAY, passing=False) is None
