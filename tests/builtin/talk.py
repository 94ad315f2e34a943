"""Short ways to write a conversation."""

from dataclasses import replace

from companion.builtin.extractor import BuiltinExtractor
from companion.extraction.proposals import Dialogue, Line

SPEAKERS = {"companion: ": "companion", "other: ": "other"}


def dialogue(*turns, language="zh-Hans"):
    """A turn is hers unless it starts with "companion: " or "other: "."""
    lines = []
    for number, turn in enumerate(turns, 1):
        prefix = next((prefix for prefix in SPEAKERS if turn.startswith(prefix)), "")
        lines.append(Line(number, SPEAKERS.get(prefix, "elder"), turn.removeprefix(prefix)))
    return Dialogue(language, lines)


def extract(*turns, language="zh-Hans"):
    """Less the fragments, which count only beside her stored stories."""
    found = BuiltinExtractor().extract(dialogue(*turns, language=language))
    return replace(found, stories=tuple(story for story in found.stories if not story.slight))


def remembered(*turns):
    return [memory.statement.text for memory in extract(*turns).memories]


def told(story):
    return "".join(sentence.text for sentence in story.sentences)
