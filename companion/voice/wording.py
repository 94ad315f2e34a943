"""The little that the engine reads in words: whether she is still going, and how a number to ring is said."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from providers.ports import Language
from providers.text import fold

_NUMBER = re.compile(r"(?<![0-9.])[0-9]{3,}(?:[ -][0-9]{3,})*")
_DIGITS: dict[Language, list[str]] = {
    "zh-Hans": list("零幺二三四五六七八九"),
    "zh-Hant": list("零一二三四五六七八九"),
    "en": ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"],
}


def trails_off(text: str) -> bool:
    """Recognisers close every line with a mark, so the marks say nothing."""
    return _pattern("trailing").search(re.sub(r"\W+$", "", fold(text[-60:]))) is not None


def has_words(text: str) -> bool:
    return not _pattern("noise").fullmatch(text)


def spoken_form(caption: str, language: Language) -> str:
    """What any voice should be given. It would read 120 as a hundred and twenty, which nobody dials."""
    folded, dialled_until = fold(caption), 0

    def spell(number: re.Match[str]) -> str:
        nonlocal dialled_until
        start, end = number.span()
        is_dialled = (
            _pattern("dialling").search(folded[:start])
            or _pattern("service").match(folded, end)
            or (dialled_until and _pattern("another").fullmatch(folded, dialled_until, start))
        )
        if not is_dialled or _pattern("measure").match(folded, end):
            return number[0]
        dialled_until = end
        return (" " if language == "en" else "").join(_DIGITS[language][int(c)] for c in number[0] if c.isdigit())

    return _NUMBER.sub(spell, caption)


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(tomllib.loads((files(__package__) / "wording.toml").read_text("utf-8"))[name], re.VERBOSE)
