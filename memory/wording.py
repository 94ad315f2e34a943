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


def clause_gists(text: str) -> set[Gist]:
    """The whole text's, and each clause's."""
    return {found for part in (text, *re.split("[，,；;。]", text)) if (found := gist(part)).matter}


def touches_health(text: str) -> bool:
    return bool(re.search(_lexicon(is_chinese(text))["health"], fold(text)))


def is_correcting(text: str) -> bool:
    return bool(re.search(_lexicon(is_chinese(text))["correcting"], fold(text)))


def lapses_at(text: str, said_at: datetime, otherwise_days: int) -> datetime:
    """The midnight after which a passing matter is over, in the time zone of `said_at`."""
    folded, lexicon = fold(text), _lexicon(is_chinese(text))
    named = [days for pattern, days in lexicon["days_left"].items() if re.search(pattern, folded)]
    for found in re.finditer(lexicon["calendar"]["weekday"], folded):
        weekday = next(number for number, names in enumerate(lexicon["calendar"]["days"]) if found["day"] in names)
        ahead = weekday - said_at.weekday()
        named.append(ahead + 7 * max(1, found["next"].count("下")) if found["next"] else ahead % 7)
    last_day = said_at.date() + timedelta(days=max(named, default=otherwise_days))
    return datetime.combine(last_day + timedelta(days=1), time.min, said_at.tzinfo)


@cache
def _lexicon(chinese: bool) -> dict[str, Any]:
    path = files("memory") / "lexicons" / ("zh.toml" if chinese else "en.toml")
    return tomllib.loads(path.read_text(encoding="utf-8"))
