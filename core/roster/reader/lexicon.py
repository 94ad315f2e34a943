"""The words of rosters, from lexicons/*.toml. A file may mix its languages, so each pattern holds them all."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files

from providers.text import fold

LANGUAGES = ("zh", "en")


@cache
def section(name: str) -> dict[str, re.Pattern[str]]:
    folder = files("core.roster.reader") / "lexicons"
    parts = [tomllib.loads((folder / f"{language}.toml").read_text(encoding="utf-8"))[name] for language in LANGUAGES]
    return {key: re.compile("|".join(f"(?:{part[key]})" for part in parts)) for key in parts[0]}


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Folded, and without the spaces that stretch Chinese across a cell."""
    return re.sub(r"\s+(?=[^\x00-\x7f])|(?<=[^\x00-\x7f])\s+", "", text.lower() if text.isascii() else fold(text))


def has(pattern: str, text: str) -> bool:
    return section("patterns")[pattern].search(plain(text)) is not None


def is_just(pattern: str, text: str) -> bool:
    return section("patterns")[pattern].fullmatch(plain(text).strip("()[]")) is not None


def is_blank(text: str) -> bool:
    return not text.strip("-/\\?._*= ") or is_just("unknown", text)
