"""What can be told from a memory's words alone: whether two are one, and whether it needs guarding."""

import re
import tomllib
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from providers.recent import recent
from providers.text import fold, is_chinese

secret_finders: list[Callable[[str], Sequence[object]]] = []
"""Each finds the passwords and account numbers in a text. The app that knows them registers it."""


class Gist(NamedTuple):
    matter: str
    negated: bool


@recent(4096)
def gist(text: str) -> Gist:
    """Equal for two wordings of one fact. Deliberately strict: a missed repeat costs less than a lost fact."""
    lexicon = _lexicon(is_chinese(text))
    affirmed, negations = re.subn(lexicon["negation"], "", fold(text))
    return Gist(re.sub(r"[\W_]", "", re.sub(lexicon["padding"], "", affirmed)), negations % 2 == 1)


def touches_health(text: str) -> bool:
    return bool(re.search(_lexicon(is_chinese(text))["health"], fold(text)))


@cache
def _lexicon(chinese: bool) -> dict[str, Any]:
    path = files("memory") / "lexicons" / ("zh.toml" if chinese else "en.toml")
    return tomllib.loads(path.read_text(encoding="utf-8"))
