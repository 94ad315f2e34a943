"""Dialogues in one line: turns are parted by |, @ marks the companion, # a visitor, and [ ] the quotes."""

import re

from companion.extraction.proposals import Dialogue, Extraction, Line, MemoryProposal, Quote, Statement
from companion.grounding.gate import check
from providers.text import in_script, is_chinese


def scene(script):
    """The dialogue and its quotes; with no brackets, all of her turns are quoted."""
    lines, quotes = [], []
    for number, turn in enumerate(script.split("|"), 1):
        speaker = {"@": "companion", "#": "other"}.get(turn[0], "elder")
        turn = turn.lstrip("@#")
        lines.append(Line(number, speaker, re.sub(r"[][]", "", turn)))
        for seen, match in enumerate(re.finditer(r"\[.*?]", turn)):
            quotes.append(Quote(number, match.start() - 2 * seen, match.end() - 2 * seen - 2))
    quotes = quotes or [Quote(line.number, 0, len(line.text)) for line in lines if line.speaker == "elder"]
    language = "en" if not is_chinese(script) else "zh-Hans" if in_script(script, "zh-Hans") == script else "zh-Hant"
    return Dialogue(language, lines), tuple(quotes)


def remember(script, claim, category="event", **fields):
    """The memory that comes through the gate, if any, and the rejections."""
    dialogue, quotes = scene(script)
    proposal = MemoryProposal(Statement(claim, quotes), category, **fields)
    checked, rejections = check(Extraction(memories=(proposal,)), dialogue)
    return (checked.memories[0] if checked.memories else None), rejections
