"""Numbers in words and in digits, reduced to one spelling so that 三十五 is 35 and 七六 is not 1976."""

import re
from itertools import pairwise

from companion.grounding.lexicon import any_of, values

DIGITS, POWERS = values("digits"), values("powers")
_HAN = "".join(word for word in (*DIGITS, *POWERS) if not word.isascii())
_ENGLISH = [word for word in DIGITS if word.isascii()]
_TENS = any_of(word for word in _ENGLISH if DIGITS[word] >= 20)
_ONES = any_of(word for word in _ENGLISH if 0 < DIGITS[word] < 10)
NUMBER = re.compile(rf"\d+(?:,\d{{3}}(?!\d))*(?:[.:/]\d+)*|[{_HAN}]{{1,16}}|{_TENS}[ -]{_ONES}|{any_of(_ENGLISH)}")


def canonical(number: str, following: str) -> str:
    """Digits, or the words themselves where they name no one number: 三四十, 七八个."""
    if number[0].isdigit():
        return number.replace(",", "")
    if number.isascii():
        return str(sum(DIGITS[word] for word in re.split("[ -]", number)))
    if any(char in POWERS for char in number):
        return _positional(number)
    digits = [DIGITS[char] for char in number]
    # 七六年 is a year, while 五六年 may be five or six of them.
    if len(digits) == 2 and (following != "年" or digits[1] == digits[0] + 1):
        return number
    return "".join(map(str, digits))


def _positional(number: str) -> str:
    if any(DIGITS.get(first) and second in DIGITS for first, second in pairwise(number)):
        return number
    total = section = digit = 0
    for char in number:
        if char in DIGITS:
            digit = DIGITS[char]
        elif POWERS[char] == 10_000:
            total, section, digit = total + (section + digit or 1) * 10_000, 0, 0
        else:
            section, digit = section + (digit or 1) * POWERS[char], 0
    if digit and number[-2] in POWERS:
        digit *= POWERS[number[-2]] // 10  # 一百五 is 150
    return str(total + section + digit)
