"""Associations that a small embedder does not know: a new table and her ping-pong trophy, mooncakes and diabetes."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from providers.text import HAN, english_stem

_Phrase = tuple[str, ...]
_LONGEST = 5


@dataclass(frozen=True)
class _Fields:
    evoking: dict[_Phrase, set[str]]
    belonging: dict[_Phrase, set[str]]


def evoked_by(folded: str) -> set[str]:
    """The fields that a line of hers calls to mind."""
    return _found(folded, _load(bool(HAN.search(folded))).evoking)


def holding(folded: str) -> set[str]:
    """The fields that a memory belongs to."""
    return _found(folded, _load(bool(HAN.search(folded))).belonging)


def _found(folded: str, table: dict[_Phrase, set[str]]) -> set[str]:
    """A word within a longer one does not count: 熊猫 is no cat."""
    units, found, reached = _units(folded), set[str](), 0
    for start in range(len(units)):
        for end in range(min(start + _LONGEST, len(units)), max(start, reached), -1):
            if (phrase := tuple(units[start:end])) in table:
                found |= table[phrase]
                reached = end
                break
    return found


def _units(folded: str) -> Sequence[str]:
    return folded if HAN.search(folded) else [english_stem(word) for word in re.findall(r"[a-z']+", folded)]


@cache
def _load(chinese: bool) -> _Fields:
    path = files(__package__) / "lexicons" / f"fields.{'zh' if chinese else 'en'}.toml"
    data, fields = tomllib.loads(path.read_text("utf-8")), _Fields(defaultdict(set), defaultdict(set))
    lists = {name: (words, words) for name, words in data["fields"].items()}
    lists |= {f"{name}!": pair for name, pair in data["cautions"].items()}
    for name, pair in lists.items():
        for table, words in zip((fields.evoking, fields.belonging), pair, strict=True):
            for word in words.split():
                table[tuple(word if chinese else _units(word))].add(name)
    return fields
