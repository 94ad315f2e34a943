"""The patterns and phrases in data/."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from providers.ports import Language
from providers.text import HAN

_NOT_MID_WORD = "(?!(?<=[a-z])[a-z])"


class Lexicon:
    """`lexicon["name"]` is a pattern for folded text."""

    def __init__(self, tongue: str) -> None:
        self.tongue, self.chinese = tongue, tongue == "zh"
        self._sources = _data(f"requests.{tongue}") | _data(f"passages.{tongue}")
        self.stop = frozenset(self._sources.pop("stop").split())
        self.delicate = {name: self._compile(source) for name, source in self._sources.pop("delicate").items()}
        self.cues = {name: self._compile(source) for name, source in self._sources.pop("cues").items()}
        self._patterns: dict[str, re.Pattern[str]] = {}

    def __getitem__(self, name: str) -> re.Pattern[str]:
        if name not in self._patterns:
            self._patterns[name] = self._compile(self._sources[name])
        return self._patterns[name]

    def has(self, name: str, folded: str) -> bool:
        return self[name].search(folded) is not None

    def _compile(self, source: str) -> re.Pattern[str]:
        pattern = self._expand(source)
        return re.compile(pattern if self.chinese else f"{_NOT_MID_WORD}(?:{pattern}){_NOT_MID_WORD}")

    def _expand(self, source: str) -> str:
        joined = re.sub(r"\n\s*", "", source)
        return re.sub(r"%(\w+)%", lambda part: f"(?:{self._expand(self._sources[part[1]])})", joined)


def lexicon_for(text: str) -> Lexicon:
    return lexicon_of("zh" if HAN.search(text) else "en")


@cache
def lexicon_of(tongue: str) -> Lexicon:
    return Lexicon(tongue)


@cache
def phrases(language: Language) -> dict[str, Any]:
    return _data(f"phrases.{language}")


def _data(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "data" / f"{name}.toml").read_text("utf-8"))
