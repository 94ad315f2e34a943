"""What can be told from a memory's words alone: whether two agree, and how long one holds."""

import re
import tomllib
from datetime import datetime, time, timedelta
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from providers.text import fold, is_chinese


class Gist(NamedTuple):
    matter: str
    negated: bool


def gist(text: str) -> Gist:
    """Equal for two wordings of one fact. Deliberately strict: a missed repeat costs less than a lost fact."""
    lexicon = _lexicon(is_chinese(text))
    affirmed, negations = re.subn(lexicon["negation"], "", fold(text))
    return Gist(re.sub(r"[\W_]", "", re.sub(lexicon["padding"], "", affirmed)), negations % 2 == 1)


def lapses_at(text: str, said_at: datetime, otherwise_days: int) -> datetime:
    """The midnight after which a passing matter is over, in the time zone of `said_at`."""
    folded = fold(text)
    named = (days for pattern, days in _lexicon(is_chinese(text))["days_left"].items() if re.search(pattern, folded))
    last_day = said_at.date() + timedelta(days=next(named, otherwise_days))
    return datetime.combine(last_day + timedelta(days=1), time.min, said_at.tzinfo)


@cache
def _lexicon(chinese: bool) -> dict[str, Any]:
    path = files("memory") / "lexicons" / ("zh.toml" if chinese else "en.toml")
    return tomllib.loads(path.read_text(encoding="utf-8"))
