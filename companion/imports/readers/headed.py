"""A line with a speaker and a time, then what was said: 通义听悟, 飞书妙记, 讯飞听见, Otter, Teams and Zoom."""

import re
from collections import Counter
from collections.abc import Sequence

from companion.imports.lines import Line
from companion.imports.readers import labels, prose, times

_TIME = times.BRACKETED
_HEADS = (
    re.compile(rf"{_TIME}[:：]?"),
    re.compile(rf"(?P<label>.+?)[:：]?(?:\s+|(?=[\[(（【])|(?<=[^\d\s:：])){_TIME}\**[:：]?"),
    re.compile(rf"{_TIME}\s+(?P<label>.+?)[:：]?"),
)
_HAS_TIME = re.compile(r"\d[:：]\d")
LONGEST_HEAD = 90
CLOSE_MS = 120_000
"""A time that falls in so short a gap between two others is no accident, whatever the name before it."""


def read(rows: Sequence[str]) -> prose.Transcript | None:
    heads = _heads(rows)
    if not any(head.label for head in heads.values()):
        return None
    places = [*heads, len(rows)]
    for (start, head), end in zip(heads.items(), places[1:], strict=True):
        head.text = "\n".join(prose.paragraphs(rows[start + 1 : end]))
    lines = [head for head in heads.values() if head.text]
    # "00:05 Where were you born" is a line of speech, and has nothing under it.
    return prose.with_heading("timed", rows[: places[0]], lines) if 2 * len(lines) > len(heads) else None


def _heads(rows: Sequence[str]) -> dict[int, Line]:
    """A line of speech may end in a time too, so a speaker who comes only once must fit between the others."""
    found = {index: head for index, row in enumerate(rows) if (head := _head(row))}
    counts = Counter(head.label for head in found.values())
    sure = {index for index, head in found.items() if counts[head.label] > 1 or labels.is_role(head.label)}
    written = sum(map(bool, rows))
    if not sure and (len(found) < 2 or 5 * len(found) < written):
        return {}
    ceiling, ceilings = times.LONGEST_MS, {}
    for index in reversed(found):
        ceilings[index] = ceiling
        ceiling = (found[index].start_ms or 0) if index in sure else ceiling
    heads: dict[int, Line] = {}
    floor = 0
    for index, head in found.items():
        fits = floor <= (head.start_ms or 0) <= ceilings[index]
        is_hemmed_in = heads and ceilings[index] - floor <= CLOSE_MS
        if index in sure or (fits and (is_hemmed_in or labels.is_possible(head.label) or not head.label)):
            heads[index], floor = head, head.start_ms or 0
    return heads


def _head(row: str) -> Line | None:
    if len(row) > LONGEST_HEAD or not _HAS_TIME.search(row) or times.opens_with_date(row):
        return None
    for form in _HEADS:
        if found := form.fullmatch(row):
            label = labels.tidy(found.groupdict().get("label", "").rstrip(" -–—|"))
            if re.search(r"[，。！？：!?]|: ", label) or (label and prose.is_particular(f"{label}:{row}")):
                return None
            return Line(label, "", times.offset_ms(found["start"]), times.offset_ms(found["end"]))
    return None
