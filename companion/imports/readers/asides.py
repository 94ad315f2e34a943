"""Someone else's words inside a turn: （问：哪条街？）, [MB: Really?], or a paragraph that opens with 编者按：."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from companion.imports.lines import ASKER, Line
from companion.imports.readers import labels, lexicon

_LABEL = rf"(?P<label>[^:：\[\]()（）【】\n]{{1,{labels.LONGEST}}})[:：]"
_PARAGRAPH = re.compile(rf"(?m)^{_LABEL}(?P<said>.+)")
_BRACKETED = re.compile(
    rf"[\[(（【]{_LABEL}(?P<said>(?:[^\[\]()（）【】]|[(（][^()（）]{{0,40}}[)）]){{1,600}})[\])）】]"
)


def parted(lines: list[Line]) -> list[Line]:
    """Each becomes a line of its own, and the turn carries on after it."""
    known = {labels.key(label): label for label in dict.fromkeys(line.label for line in lines) if label}
    for form in (_PARAGRAPH, _BRACKETED):
        lines = [piece for line in lines for piece in _pieces(line, form, known)]
    return lines


def _pieces(line: Line, form: re.Pattern[str], known: Mapping[str, str]) -> Iterator[Line]:
    start = 0
    for aside in form.finditer(line.text):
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
