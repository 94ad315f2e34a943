"""Finding the parts of a time, and joining neighbours: 下礼拜 + 三 + 下午 + 两点."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from memory.times.numbers import ENGLISH
from memory.times.resolving import Lean, Slots
from providers.text import HAN, fold

LEVELS = ("every", "years", "calendar", "month", "week", "day", "part", "hour")
"""Parts of different levels make one time. A rule of any other level stands alone."""


class Phrase(NamedTuple):
    start: int
    end: int
    slots: Slots


class _Rule(NamedTuple):
    pattern: re.Pattern[str]
    level: str
    constants: Slots


def phrases(text: str) -> list[Phrase]:
    folded = fold(text)
    joined: list[Phrase] = []
    levels: list[str] = []
    for part, level in _parts(folded):
        if joined and _continues(folded[joined[-1].end : part.start], levels, level):
            joined[-1] = Phrase(joined[-1].start, part.end, part.slots | joined[-1].slots)
            levels.append(level)
        else:
            joined.append(part)
            levels = [level]
    return joined


def leaning(text: str) -> Lean:
    folded = fold(text)
    lexicon = _lexicon(_language(folded))
    return "future" if re.search(lexicon["future"], folded) and not re.search(lexicon["past"], folded) else "past"


def _parts(folded: str) -> list[tuple[Phrase, str]]:
    """Leftmost, then longest, then the earlier rule."""
    found = [
        (Phrase(*match.span(), {k: v for k, v in match.groupdict().items() if v} | rule.constants), rule.level)
        for rule in _rules(_language(folded))
        for match in rule.pattern.finditer(folded)
    ]
    kept: list[tuple[Phrase, str]] = []
    for part, level in sorted(found, key=lambda item: (item[0].start, -item[0].end)):
        if not kept or part.start >= kept[-1][0].end:
            kept.append((part, level))
    return kept


def _continues(gap: str, levels: list[str], level: str) -> bool:
    if level in levels or not {level, *levels} <= set(LEVELS):
        return False
    if re.fullmatch(_lexicon("en")["joiner"], gap):
        return True
    # Chinese goes from the large to the small.
    return bool(re.fullmatch(_lexicon("zh")["joiner"], gap)) and (
        level == "every" or levels[-1] == "calendar" or LEVELS.index(level) > LEVELS.index(levels[-1])
    )


def _language(folded: str) -> str:
    return "zh" if HAN.search(folded) else "en"


@cache
def _lexicon(language: str) -> dict[str, Any]:
    return tomllib.loads((files("memory.times") / f"{language}.toml").read_text(encoding="utf-8"))


@cache
def _rules(language: str) -> list[_Rule]:
    lexicon = _lexicon(language)
    edge = r"(?<![\w'])(?:{})(?!\w)" if language == "en" else "{}"
    rules = []
    for level, table in lexicon["rules"].items():
        for pattern, constants in table.items():
            for name, meaning in lexicon["macros"].items():
                pattern = pattern.replace(f"<<{name}>>", f"(?:{meaning})")
            pattern = pattern.replace("<<word>>", f"(?:{'|'.join(sorted(ENGLISH, key=len, reverse=True))})")
            rules.append(_Rule(re.compile(edge.format(pattern)), level, constants))
    return rules
