import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.grounding.secrets import find_secrets


def marked(text, before=""):
    for start, end in reversed(find_secrets(text, before)):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    return text


@pytest.mark.parametrize(
    "expected",
    [
        "存折账号[6222020200112345678]，密码[904417]，你帮我记着。",
        "卡上印的是[6222 0202 0011 2345]",
        "[6222，0202，0011，2345]，就这个。",
        "我的密碼是[９０４４１７]。",
        "取钱的密码啊，我想想，是[九零四，嗯，四幺七]。",
        "驗證碼是[兩〇八八]，他叫我唸給他聽。",
        "[904417]是我的密码",
        "[1943]就是我的密码",
        "密码是[1943]",
        "密码就是[六个八]",
        "密码是[九十 四十四 十七]",
        "密码是[904417]，三个月没改了。",
        "密码是[904417]，一直没改。",
        "密码是[904417]一个都不能错",
        "密码是[九零四四一七]千万别忘了",
        "身份证[11010519491231002X]。",
        "我念给你听，[幺幺零幺零五一九四九一二三一零零二八]",
        "身分證字號[A123456789]啦",
        "就是[F二二三四五六七八九]",
        "wifi密码是[Mei_hua88]，别告诉别人",
        "密码是[meihua]",
        "卡背后的安全码[372]",
        "My social is [078-05-1120].",
        "It's [078-05-1120], I think.",
        "My PIN is [four four one seven], don't tell.",
        "The code they texted me was [nine oh four, double one seven].",
        "My pin number is [forty-four seventeen].",
        "The password is [Tulip1943].",
        "My password is [sunflower].",
        "The password for the tablet is [sunflower forty two].",
        "The password is [r o s e 4 4].",
        "[4417] is my PIN.",
        "Card number [4111-1111-1111-1111], I paid 250 dollars.",
    ],
)
def test_it_finds_secrets(expected):
    assert marked(re.sub(r"[][]", "", expected)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "我一九五八年进厂，那年十八岁。",
        "1958、1962、1965、1970，生了四个。",
        "生日是1943-07-15，也写成19430715。",
        "血压150 95，昨天145 90。",
        "房子花了1250000，退休金3800块。",
        "坐302路，再换114。",
        "一天两片，一片500mg，还有维生素B12和辅酶Q10。",
        "密码我忘了，是2019年设的。",
        "银行卡里还有35000块钱。",
        "身份证是一九八五年才办的，那时我四十二。",
        "做操就喊一二三四五六七八。",
        "七七八八的，三三两两，一五一十。",
        "密码是六位数，我老记不住。",
        "I was born in 1943 and married in nineteen sixty-five.",
        "My pressure was 140 over 90, then 135/85.",
        "The house cost $125,000 on 07-15-1968.",
        "I got my library card in 1952.",
        "My password is too long, and the code was broken.",
        "I take 1000mg and ride the 114 bus. Oh, one more thing.",
    ],
)
def test_ordinary_numbers_are_not_secrets(text):
    assert find_secrets(text) == []


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ("我的密码是", "[4417]"),
        ("我跟你說我的提款卡密碼。", "[四四一七]，記住喔"),
        ("卡号是████ ████", "[0011]"),
        ("卡号是6222 0202", "[0011]，完了"),
        ("My password is", "[sunflower]"),
        ("密码我忘了。", "我1958年进的厂"),
        ("密码是██████", "一直没改过"),
        ("您哪年进的厂？", "1958"),
    ],
)
def test_a_cue_reaches_across_a_pause(before, expected):
    assert marked(re.sub(r"[][]", "", expected), before) == expected


TEXTS = st.lists(st.sampled_from([*"019９幺两十个年 ，-xA█İ\0", "密碼是", "pin ", "one "]), max_size=25).map("".join)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(TEXTS, TEXTS)
def test_ranges_are_ordered_and_inside_the_text(text, before):
    edges = [edge for found in find_secrets(text, before) for edge in found]
    assert edges == sorted(set(edges))
    assert all(0 <= edge <= len(text) for edge in edges)
