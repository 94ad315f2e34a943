"""Finds where she takes back one word and gives another: 不对不对，看我这嘴，叫萱萱.

The built-in extractor, the gate and a live call all read her correction here, so that they agree on it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from companion.extraction.proposals import HIDDEN, Line, Quote
from companion.grounding.lexicon import slip_pattern
from companion.grounding.recaps import Range, recaps_in
from companion.grounding.tokens import plain
from memory.understanding import find_places
from memory.understanding.lexicon import language_of, size
from providers.text import words

REACH = 120
"""Characters of her earlier words in which the slip may lie."""
QUANTITIES = ("weekday", "month", "rank", "count")


@dataclass(frozen=True)
class Slip:
    wrong: Quote
    right: Quote
    told: Quote
    """The sentence that held the slip."""
    owned: Quote
    """All of her correction, apologies included."""
    is_recap: bool = False
    """She told it another day, and repeats it only to put it right."""


def may_hold_one(text: str) -> bool:
    return bool(slip_pattern(language_of(text), "taking_back").search(plain(text))) or any(recaps_in(text))


def slips_in(lines: Sequence[Line]) -> Iterator[Slip]:
    last: Line | None = None
    asked = False
    for line in lines:
        if line.speaker == "elder":
            recaps = list(_recaps(line))
            yield from recaps or _slips(line, last, asked)
            last, asked = line, False
        else:
            asked = bool(slip_pattern(language_of(line.text), "yes_or_no").search(plain(line.text)))


def _recaps(line: Line) -> Iterator[Slip]:
    for recap in recaps_in(line.text):
        wrong, right, told, owned = (Quote(line.number, *part) for part in recap)
        yield Slip(wrong, right, told, owned, is_recap=True)


def _slips(line: Line, last: Line | None, asked: bool) -> Iterator[Slip]:
    tongue, folded = language_of(line.text), plain(line.text)
    at = 0
    while mark := slip_pattern(tongue, "taking_back").search(folded, at):
        at = mark.end()
        # Searching from the mark on keeps the time linear, however long she talks.
        lead_up = slip_pattern(tongue, "lead_up").search(folded, max(mark.start() - 30, 0), mark.start())
        start = lead_up.start() if lead_up else mark.start()
        found = slip_pattern(tongue, "mending").match(folded[: start + REACH], start)
        if not found or HIDDEN in found[0]:
            continue
        at = max(at, found.end())
        confessed = bool(slip_pattern(tongue, "confessing").search(found[0]))
        earlier, end = (line, start) if start else (last, len(last.text) if last else 0)
        # A plain "no" after a question answers it.
        if earlier is None or (asked and not start and not confessed):
            continue
        for told in _statements(earlier.text, end, tongue):
            old, new = earlier.text[slice(*told)], line.text[slice(*found.span("value"))]
            named = slip_pattern(tongue, "naming_it").search(folded, start, found.start("value"))
            if swap := _swap(old, new, named["wrong"] if named else "", tongue, confessed):
                (wrong, right), offset = swap, found.start("value")
                yield Slip(
                    Quote(earlier.number, told[0] + wrong[0], told[0] + wrong[1]),
                    Quote(line.number, offset + right[0], offset + right[1]),
                    Quote(earlier.number, *told),
                    Quote(line.number, start, found.end()),
                )
                break


def _statements(text: str, end: int, tongue: str) -> list[Range]:
    """Her last two sentences before `end`, latest first, less questions."""
    folded = plain(text)
    sentences = list(slip_pattern(tongue, "sentence").finditer(folded, max(end - REACH, 0), end))[-2:]
    return [
        found.span("words")
        for found in reversed(sentences)
        if HIDDEN not in found[0] and not slip_pattern(tongue, "asking").search(found[0])
    ]


def _swap(old: str, new: str, named: str, tongue: str, confessed: bool) -> tuple[Range, Range] | None:
    """What gives way in `old`, and to which part of `new`. The two must be of one kind."""
    before, after = plain(old), plain(new)
    if slip_pattern(tongue, "no_value").search(after):
        return None
    if named and named not in before:
        return None
    if swap := _recounted(before, after, named, tongue):
        return swap
    for slot in ("name", "surname", "sign", "place"):
        given = slip_pattern(tongue, slot).fullmatch(after)
        if given and _is_a_thing(new[slice(*given.span("value"))], tongue, slot):
            held = [found for found in slip_pattern(tongue, slot).finditer(before) if named in found[0]]
            return (held[-1].span("value"), given.span("value")) if held else None
    if named:
        is_short = size(new) <= size(named) + 2
        return ((before.rindex(named), before.rindex(named) + len(named)), (0, len(new))) if is_short else None
    if not _is_a_thing(new, tongue, "" if confessed else "name"):
        return None
    slots = [found for slot in ("name", "place") for found in slip_pattern(tongue, slot).finditer(before)]
    slots = [found for found in slots if _are_alike(old[slice(*found.span("value"))], new, tongue)]
    return (max(found.span("value") for found in slots), (0, len(new))) if slots else None


def _recounted(before: str, after: str, named: str, tongue: str) -> tuple[Range, Range] | None:
    for kind in QUANTITIES:
        pattern = slip_pattern(tongue, kind)
        if given := pattern.fullmatch(after.removeprefix("at ").removeprefix("on ").removeprefix("in ")):
            offset, unit = len(after) - len(given[0]), given.groupdict().get("unit")
            held = [found for found in pattern.finditer(before) if named in found[0] or found["value"] in named]
            held = [found for found in held if not unit or found["unit"] == unit] or (held if named else [])
            # With no unit to go by, she may mean either of two numbers.
            if len(held) == 1 or (held and unit):
                return held[-1].span("value"), (offset + given.start("value"), offset + given.end("value"))
            return None
    return None


def _is_a_thing(text: str, tongue: str, slot: str) -> bool:
    """A name or a noun, as against 电话响 or "dear"."""
    folded = plain(text)
    if tongue == "en":
        return bool(re.fullmatch(r"(?:[A-Z][\w'-]+ ?){1,3}" if slot == "name" else r"(?:[\w'-]+ ?){1,3}", text))
    if slot in ("surname", "sign") or _is_proper(folded):
        return True
    tags = [word.tag for word in words(folded)]
    return len(folded) <= 3 if slot == "name" and "v" not in tags[-1:] else all(tag[0] in "njsfx" for tag in tags)


def _are_alike(old: str, new: str, tongue: str) -> bool:
    """With nothing to say which word she means, a name stands only for a name and a town for a town."""
    if tongue == "en":
        return old[:1].isupper() and new[:1].isupper()
    return bool(set(plain(old)) & set(plain(new))) or _is_proper(plain(new))


def _is_proper(folded: str) -> bool:
    if slip_pattern("zh", "given_name").fullmatch(folded):
        return True
    is_a_place = any(place.text == folded for place in find_places(f"在{folded}"))
    return is_a_place or all(word.tag in ("ns", "nr", "nrt", "nz") for word in words(folded))
