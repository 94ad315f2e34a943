"""What a few words say about health: of which kind, and whether something is the matter."""

import re

from memory.graph import lexicon, things
from memory.models import HEALTH_CATEGORIES, Memory
from providers.text import fold


def categories(text: str) -> list[str]:
    return [category for category in HEALTH_CATEGORIES if _pattern(category, text).search(fold(text))]


def is_trouble(text: str, category: str) -> bool:
    """The last clause that tells decides: 前两天疼，现在好多了."""
    for start, end in reversed(list(things.clauses(text))):
        clause = fold(text[start:end])
        if _pattern("relief", text).search(clause):
            return False
        if _pattern("trouble", text).search(clause):
            return True
    return category == Memory.Category.DISCOMFORT


def _pattern(name: str, text: str) -> re.Pattern[str]:
    return lexicon.pattern(lexicon.language_of(text), name, "memory.health")
