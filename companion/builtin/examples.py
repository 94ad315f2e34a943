"""The labelled clauses that the classifiers learn from."""

import hashlib
from typing import NamedTuple

from companion.builtin.lexicon import DATA, LANGUAGES, lexicon_of


class Example(NamedTuple):
    language: str
    kind: str
    text: str


def read_examples(name: str = "examples") -> list[Example]:
    examples, kind = [], ""
    for language in LANGUAGES:
        for line in (DATA / f"{name}.{language}.txt").read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                kind = line.strip("[]")
            elif line and not line.startswith("#"):
                examples.append(Example(language, kind, line))
    return examples


def digest() -> str:
    """Changes whenever the data that shapes the weights does."""
    cues = [
        lexicon[name].pattern
        for lexicon in map(lexicon_of, LANGUAGES)
        for name in (*lexicon.cues, "connective", "dialect_me", "empty_words")
    ]
    return hashlib.sha256(
        "\n".join([*map("\t".join, read_examples() + read_examples("standing")), *cues]).encode()
    ).hexdigest()
