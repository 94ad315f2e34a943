"""The places that she names, and those that she only points at."""

import re
from collections.abc import Iterator

from memory.understanding.lexicon import Lexicon, lexicon_for
from memory.understanding.types import Place, context_of
from providers.text import Word, fold, words

LONGEST_NAME = 4
"""Words before 厂 or 医院 that may be part of its name."""


def find_places(text: str) -> list[Place]:
    lexicon, folded = lexicon_for(text), fold(text)
    named = _chinese(folded, lexicon) if lexicon.language == "zh" else _english(text, folded, lexicon)
    spans = [(*span, False) for span in named]
    spans += [(*found.span(), True) for found in lexicon["vague_place"].finditer(folded)]
    places: list[Place] = []
    for start, end, vague in sorted(spans, key=lambda span: (span[0], -span[1], not span[2])):
        if not places or start >= places[-1].end:
            places.append(Place(start, end, text[start:end], vague, context_of(text, start, end)))
    return places


def _chinese(folded: str, lexicon: Lexicon) -> Iterator[tuple[int, int]]:
    parts = words(folded)
    yield from (
        found.span() for found in lexicon["region"].finditer(folded) if not _is_a_kind(folded, found.end(), lexicon)
    )
    edges = {word.end for word in parts}
    for found in lexicon["town"].finditer(folded):
        if found.end() in edges and lexicon["going"].search(folded, max(found.start() - 4, 0), found.start()):
            yield found.span()
    for index, word in enumerate(parts):
        if lexicon.has("not_place", word.text):
            continue
        if site := lexicon["site"].search(word.text):
            first = index
            while first and index - first < LONGEST_NAME and _is_part_of_a_name(parts[first - 1], lexicon):
                first -= 1
            end = word.start + site.end("site")
            if end - parts[first].start > 1:
                yield parts[first].start, end
        elif word.tag == "ns" and len(word.text) > 1 and not _is_a_kind(folded, word.end, lexicon):
            # The segmenter tags many ordinary words as places, so the sentence must treat it as one.
            reached = lexicon["going"].search(folded, max(word.start - 4, 0), word.start)
            if reached or folded.startswith("人", word.end):
                yield word.start, word.end


def _is_a_kind(folded: str, end: int, lexicon: Lexicon) -> bool:
    """北京烤鸭 and 上海话 are no places."""
    return lexicon["local_thing"].match(folded, end) is not None


def _is_part_of_a_name(word: Word, lexicon: Lexicon) -> bool:
    fits = word.tag.startswith(("n", "j", "b")) or word.tag == "vn" or lexicon.has("ordinal", word.text)
    return fits and not any(lexicon.has(name, word.text) for name in ("relation", "not_place", "time", "vague_place"))


def _english(text: str, folded: str, lexicon: Lexicon) -> Iterator[tuple[int, int]]:
    yield from (found.span("site") for found in lexicon["site"].finditer(folded))
    for found in lexicon["going"].finditer(folded):
        name = re.compile(r"(?:St\.? )?[A-Z][a-z]+(?:[ -][A-Z][a-z]+){0,3}\b(?!['’]s)").match(text, found.end())
        if name and not any(lexicon.has(kind, fold(name[0])) for kind in ("not_place", "relation")):
            yield name.span()
