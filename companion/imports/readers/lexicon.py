"""The words by which a document's furniture is told from its speech. One file can mix languages, so all apply."""

import re
import tomllib
from functools import cache
from pathlib import Path


@cache
def source(name: str) -> str:
    spellings = dict.fromkeys(each for table in _tables() for each in table[name])
    return f"(?:{'|'.join(spellings)})"


def is_a(name: str, text: str) -> bool:
    return pattern(name).fullmatch(text) is not None


def has(name: str, text: str) -> bool:
    return pattern(name).search(text) is not None


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(source(name), re.IGNORECASE)


@cache
def _tables() -> list[dict[str, list[str]]]:
    return [tomllib.loads(path.read_text("utf-8")) for path in sorted(Path(__file__).with_name("words").glob("*.toml"))]
