"""The word lists in lexicons/. Languages are merged, since she may mix them in one sentence."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib import resources
from typing import Any


@cache
def _files() -> tuple[dict[str, Any], ...]:
    folder = resources.files(__package__) / "lexicons"
    return tuple(tomllib.loads((folder / name).read_text(encoding="utf-8")) for name in ("zh.toml", "en.toml"))


@cache
def entries(section: str, name: str) -> frozenset[str]:
    return frozenset(entry.replace("_", " ") for file in _files() for entry in file[section][name].split())


@cache
def lists(section: str) -> frozenset[str]:
    return frozenset(name for file in _files() for name in file[section])


@cache
def pattern(name: str) -> re.Pattern[str]:
    sources = [file["patterns"][name] for file in _files() if name in file["patterns"]]
    return re.compile("|".join(re.sub(r"\n\s*", "", source) for source in sources))


@cache
def choice_pattern(name: str) -> re.Pattern[str]:
    """Only Chinese has these."""
    return re.compile(_files()[0]["choices"][name])


@cache
def _slips() -> dict[str, dict[str, str]]:
    return tomllib.loads((resources.files(__package__) / "lexicons" / "slips.toml").read_text(encoding="utf-8"))


@cache
def slip_pattern(tongue: str, name: str) -> re.Pattern[str]:
    """These are kept apart by language, since their groups share names."""
    source = re.sub(r"\n\s*", "", _slips()[tongue][name])
    return re.compile(re.sub(r"(?<!\?P)<(\w+)>", lambda part: f"(?:{slip_pattern(tongue, part[1]).pattern})", source))


@cache
def standing_for(name: str) -> dict[str, str]:
    """Each word of a synonym group, and the first of its group."""
    groups = [group.split() for file in _files() for group in file["synonyms"].get(name, ())]
    return {word: group[0] for group in groups for word in group}


@cache
def values(name: str) -> dict[str, int]:
    return {word: value for file in _files() for word, value in file["numbers"].get(name, {}).items()}


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for the longest of the phrases, which never matches part of a Latin word."""
    patterns = []
    for phrase in sorted(phrases, key=lambda phrase: (-len(phrase), phrase)):
        before = "(?<![a-z])" if "a" <= phrase[0] <= "z" else ""
        after = "(?![a-z])" if "a" <= phrase[-1] <= "z" else ""
        patterns.append(before + re.escape(phrase) + after)
    return f"(?:{'|'.join(patterns)})"
