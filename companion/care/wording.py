"""The patterns and phrases of reminders."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from providers.ports import Language


@cache
def _data(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "data" / f"{name}.toml").read_text("utf-8"))


@cache
def pattern(name: str, language: Language) -> re.Pattern[str]:
    """Chinese ones match Simplified, so fold the text first."""
    return re.compile(_data(language[:2])["patterns"][name], re.IGNORECASE)


def phrase(name: str, language: Language, **slots: object) -> str:
    return str(_data(language[:2])[language][name]).format(**slots)


def addressed(hers: str, language: Language) -> str:
    """Her words turned towards her: "see my son" becomes "see your son"."""
    swaps: dict[str, str] = _data(language[:2])["pronouns"]
    return pattern("pronoun", language).sub(lambda found: swaps[found[0].lower()], hers)
