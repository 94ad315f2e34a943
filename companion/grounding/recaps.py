"""Finds where she repeats what she told another day, only to put it right: 上回说他学会计，其实学的是金融."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from companion.extraction.proposals import HIDDEN
from companion.grounding.lexicon import slip_pattern
from companion.grounding.tokens import plain
from memory.understanding.lexicon import language_of

Range = tuple[int, int]


class Recap(NamedTuple):
    wrong: Range
    right: Range
    told: Range
    """What she had told, without the 上回我说 before it."""
    owned: Range


def recaps_in(text: str) -> Iterator[Recap]:
    """The new value must follow the old one's verb, and only how she found out may stand between the two."""
    tongue = language_of(text)
    for found in slip_pattern(tongue, "recap").finditer(plain(text)):
        if HIDDEN not in found[0] and _mends(found, tongue):
            told = found.span("told")
            yield Recap(found.span("wrong"), found.span("right"), told, (found.start("mending"), found.end()))


def _mends(found: re.Match[str], tongue: str) -> bool:
    verb, again, wrong, right = found["verb"], found["again"], found["wrong"], found["right"]
    if right in found["told"] or wrong in right or slip_pattern(tongue, "no_answer").search(right):
        return False
    set_right = bool(found["mistook"] or slip_pattern(tongue, "found_out").search(found["mending"]))
    # After a mere "actually", "he is" may as well add something: a dentist, and a saint.
    if slip_pattern(tongue, "being").fullmatch(verb):
        return set_right and (not again or bool(slip_pattern(tongue, "being").fullmatch(again)))
    if not again:
        return set_right
    return again == verb and (set_right or bool(slip_pattern(tongue, "in_fact").search(found["mending"])))
