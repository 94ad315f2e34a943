"""小芳 in one memory is 女儿 in another."""

import re
from collections.abc import Iterable

from memory.reconciling.lexicon import lexicon_for
from providers.recent import recent
from providers.text import fold

Aliases = frozenset[tuple[str, str]]
"""Folded names, each with her word for the kinship."""


def find(contents: Iterable[str]) -> Aliases:
    return frozenset(alias for content in contents for alias in _in(content))


@recent(4096)
def _in(content: str) -> Aliases:
    lexicon = lexicon_for(content)
    text = lexicon.usual(fold(content))
    pairs = [(found["name"] or found["bare"], found["kin"]) for found in lexicon["alias"].finditer(text)]
    # In English only its capital tells a name from a verb.
    return frozenset(pair for pair in pairs if lexicon.chinese or (pair[0] != "i" and pair[0].capitalize() in content))


def apply(content: str, aliases: Aliases) -> str:
    """With the kinship in place of a name that stands without it."""
    lexicon = lexicon_for(content)
    for name, kin in sorted(aliases):
        folded = fold(content)
        found = re.search(re.escape(name) if lexicon.chinese else rf"\b{name}\b", folded)
        if found and kin not in lexicon.usual(folded) and not lexicon.has("corrected", folded):
            content = content[: found.start()] + (kin if lexicon.chinese else f"my {kin}") + content[found.end() :]
    return content
