"""Someone else's words, bracketed inside a turn: （问：哪条街？）, [MB: Really?], （整理者注：今已拆除）."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from companion.imports.lines import ASKER, Line
from companion.imports.readers import labels, lexicon

_ASIDE = re.compile(
    rf"[\[(（【](?P<label>[^:：\[\]()（）【】\n]{{1,{labels.LONGEST}}})[:：]"
    r"(?P<said>(?:[^\[\]()（）【】]|[(（][^()（）]{0,40}[)）]){1,600})[\])）】]"
)


def parted(lines: Sequence[Line]) -> list[Line]:
    """Each becomes a line of its own, and the turn carries on after it."""
    known = {labels.key(label): label for label in dict.fromkeys(line.label for line in lines) if label}
    return [piece for line in lines for piece in _pieces(line, known)]


def _pieces(line: Line, known: Mapping[str, str]) -> Iterator[Line]:
    start = 0
    for aside in _ASIDE.finditer(line.text):
        if (label := _speaker(labels.tidy(aside["label"]), known)) and label != line.label and aside["said"].strip():
            yield from _own(line, line.text[start : aside.start()])
            yield replace(line, label=label, text=aside["said"].strip())
            start = aside.end()
    yield from _own(line, line.text[start:]) if start else [line]


def _own(line: Line, text: str) -> list[Line]:
    return [replace(line, text=text.strip().lstrip("，。、；,.; "))] if any(map(str.isalnum, text)) else []


def _speaker(label: str, known: Mapping[str, str]) -> str:
    """One who has no turn of their own is not listed as a speaker, so that a memoir with a note stays a memoir."""
    is_another = lexicon.is_a("asker", label) or lexicon.is_a("annotator", label)
    # In a memoir, （母亲：王氏） is her own.
    is_present = known.keys() - {ASKER} and labels.is_someone(label)
    return known.get(labels.key(label)) or (ASKER if is_another or is_present else "")
