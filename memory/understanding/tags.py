"""Topics and emotions, each with the words that show it."""

from collections.abc import Iterator

from memory.understanding.lexicon import Lexicon, lexicon_for
from memory.understanding.types import Tag
from providers.text import fold

NEGATION_REACH = 30


def find_topics(text: str) -> list[Tag]:
    """What was denied is still what she spoke of, except that unhappiness is no joy and ease no hardship."""
    return [tag for tag, denied in _tags(text, "subjects") if not (denied and tag.label in ("joy", "hardship"))]


def find_emotions(text: str) -> list[Tag]:
    """不开心 is sorrow, and 不后悔 is nothing."""
    found = []
    for tag, denied in _tags(text, "emotions"):
        if not denied:
            found.append(tag)
        elif tag.label == "joy" and lexicon_for(text).has("gladness", fold(tag.text)):
            found.append(Tag(tag.start, tag.end, tag.text, "sorrow"))
    return found


def _tags(text: str, table: str) -> Iterator[tuple[Tag, bool]]:
    """Each tag, and whether she denied it. The span of one that she did includes the denial."""
    lexicon = lexicon_for(text)
    folded = lexicon["lookalike"].sub(lambda found: "#" * len(found[0]), fold(text))
    matches = [(found, label) for label, pattern in lexicon.table(table).items() for found in pattern.finditer(folded)]
    for found, label in sorted(matches, key=lambda match: match[0].span()):
        start = _denial_before(folded, found.start(), lexicon)
        denied = start < found.start() or lexicon["denied_after"].match(folded, found.end()) is not None
        yield Tag(start, found.end(), text[start : found.end()], label), denied


def _denial_before(folded: str, at: int, lexicon: Lexicon) -> int:
    reach = max(at - NEGATION_REACH, 0)
    denial = lexicon["denying"].search(folded, reach, at)
    return denial.start() if denial and not lexicon["stressing"].search(folded, reach, at) else at
