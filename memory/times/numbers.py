"""The small numbers of dates and ages."""

import re

_DIGITS = {char: value for value, chars in enumerate(["零〇", "一幺", "二两", *"三四五六七八九"]) for char in chars}
_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
ENGLISH = {
    **{word: n for n, word in enumerate(f"{_UNITS} seventeen eighteen nineteen".split(), 1)},
    **{word: n for n, word in enumerate(_ORDINALS.split(), 1)},
    **{f"{word}th": n for n, word in enumerate([*_UNITS.split()[12:], "seventeen", "eighteen", "nineteen"], 13)},
    **{word[:-1] + end: 10 * n for n, word in enumerate(_TENS.split(), 2) for end in ("y", "ieth", "ies")},
}
_ROUGH = {"几": (2, 9), "十几": (11, 19), "几十": (20, 60), "半": (0, 1), "a": (1, 1), "an": (1, 1)}
_ROUGH |= {"a few": (2, 5), "a couple of": (2, 3), "several": (3, 7)}


def value(number: str) -> int:
    """七六 is read digit by digit, and 七十六 by place."""
    if digits := re.match(r"\d+", number):
        return int(digits[0])
    if number.isascii():
        words = re.split("[ -]", number)
        century = len(words) > 1 and words[0] == "nineteen"
        return 1900 * century + sum(ENGLISH.get(word, 0) for word in words[century:])
    total = digit = 0
    for char in number.replace("廿", "二十").replace("卅", "三十"):
        if power := {"十": 10, "百": 100, "千": 1000}.get(char):
            total, digit = total + (digit or 1) * power, 0
        else:
            digit = digit * 10 + _DIGITS.get(char, 0)
    return total + digit


def bounds(number: str) -> tuple[int, int]:
    """A count may be rough: 五六 is five or six, and 二十多 is twenty-something."""
    if number in _ROUGH:
        return _ROUGH[number]
    if number[-1] in "多几来":
        least = value(number[:-1] or "一")
        return least, least + (9 if least >= 10 else 1)
    for at in range(len(number) - 1):
        if _DIGITS.get(number[at]) and _DIGITS.get(number[at + 1]):
            return value(number[: at + 1] + number[at + 2 :]), value(number[:at] + number[at + 1 :])
    return value(number), value(number)
