"""Word lists of the graph, observations and health, one file per language."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from providers.text import HAN


@cache
def load(language: str, package: str = "memory.graph") -> dict[str, Any]:
    return tomllib.loads((files(package) / "lexicons" / f"{language}.toml").read_text(encoding="utf-8"))


def language_of(text: str) -> str:
    return "zh" if HAN.search(text) else "en"


@cache
def pattern(language: str, name: str, package: str = "memory.graph") -> re.Pattern[str]:
    """Over folded text. Line breaks, and the indentation after them, are ignored."""
    return re.compile(re.sub(r"\n\s*", "", load(language, package)["patterns"][name]))
