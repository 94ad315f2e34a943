from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.expiry import lapses_at
from memory.times import find_times

THURSDAY = datetime(2026, 3, 12, 10, tzinfo=ZoneInfo("Asia/Shanghai"))


@pytest.mark.parametrize(
    ("text", "phrase", "kind", "since"),
    [
        ("下礼拜三下午两点去复查", "下礼拜三下午两点", "relative", "2026-03-18 14"),
        ("上週二晚上我在做什麼", "上週二晚上", "relative", "2026-03-03 18"),
        ("前年搬来的", "前年", "relative", "2024-01-01 00"),
        ("七六年地震", "七六年", "year", "1976-01-01 00"),
        ("我是五六年生的", "五六年", "year", "1956-01-01 00"),
        ("干了五六年", "五六年", "duration", None),
        ("民國三十八年來台灣", "民國三十八年", "year", "1949-01-01 00"),
        ("农历八月十五", "农历八月十五", "lunar", "2025-10-06 00"),
        ("去年过年", "去年过年", "lunar", "2025-01-29 00"),
        ("清明要回去", "清明", "date", "2026-04-05 00"),
        ("我十八岁那年", "十八岁那年", "age", "1958-01-01 00"),
        ("文革那会儿", "文革那会儿", "era", "1966-01-01 00"),
        ("小时候住乡下", "小时候", "stage", "1943-01-01 00"),
        ("每周三开会", "每周三", "routine", None),
        ("二月三十号", "二月三十号", "date", None),
        ("What was I doing last Tuesday evening?", "last Tuesday evening", "relative", "2026-03-10 17"),
        ("He's coming tomorrow at two.", "tomorrow at two", "relative", "2026-03-13 14"),
        ("when I was twelve", "when I was twelve", "age", "1952-01-01 00"),
    ],
)
def test_her_phrase_and_what_it_means(text, phrase, kind, since):
    [found] = find_times(text, THURSDAY, 1940)
    assert (found.phrase, found.kind, found.since and f"{found.since:%Y-%m-%d %H}") == (phrase, kind, since)


@pytest.mark.parametrize("text", ["有一点累", "住三号楼", "I may fall", "good morning"])
def test_what_only_looks_like_a_time(text):
    assert find_times(text, THURSDAY) == []


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(
        st.sampled_from([*"零一两九十百年月号点岁前后每周初闰", "民国", "农历", "9999", "0", "冬至", "除夕"]),
        max_size=8,
    )
)
def test_any_jumble_gives_her_own_characters_and_a_forward_range(pieces):
    text = "".join(pieces)
    for found in find_times(text, THURSDAY, 1940):
        assert text[found.start : found.end] == found.phrase
        assert found.since is None or found.since < found.until


@pytest.mark.parametrize(
    ("text", "category", "passing", "days"),
    [
        ("今天要去体检", "plan", True, 0),
        ("三月二十号去喝喜酒", "plan", False, 8),
        ("明天去复查", "medication", False, 1),
        ("今天头有点痛", "discomfort", True, 3),
        ("我有点感冒", "discomfort", False, 14),
        ("今天下雨不去散步了", "habit", False, 0),
        ("我有糖尿病", "discomfort", False, None),
        ("我每周三开会", "plan", True, None),
        ("我孙女生日是五月三号", "family", False, None),
        ("我想去一趟北京", "plan", False, None),
    ],
)
def test_how_long_it_holds(text, category, passing, days):
    midnight = None if days is None else THURSDAY.replace(hour=0) + timedelta(days + 1)
    assert lapses_at(text, category, THURSDAY, passing=passing) == midnight
