"""Lines that open with who speaks, with or without a time: "name: text", 问 and 答, Q and A."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from companion.imports.lines import ASKER, Line
from companion.imports.readers import labels, lexicon, prose, times

_TIME_FIRST = re.compile(rf"{times.BRACKETED}(?:(?<=[\])）】])|\s|$)[-–|\s]*")
_NAME = rf"(?P<label>[^:：\t]{{1,{labels.LONGEST + 12}}}?)"
_BULLET = r"(?:(?:[-–—•>]+|\d{1,3}[.、)）]) ?)?"
_OPENINGS = (
    re.compile(rf"{_NAME}\s*(?<![\d:：]){times.BRACKETED}\**(?: ?[:：](?!\d\d\b)|\t|(?<=[\])）】]))\s*"),
    re.compile(rf"(?P<label>{lexicon.source('numbered')})\s+{times.BRACKETED}\s+", re.I),
    re.compile(rf"(?P<label>{lexicon.source('numbered')}):\s*", re.I),
    re.compile(rf"{_BULLET}{_NAME}\s*(?:[：︰﹕∶]|:(?!//)(?!(?<=\d:)\d\d))\**\s*"),
    re.compile(rf"{_BULLET}(?P<label>[\[【][^\]】]{{1,{labels.LONGEST}}}[\]】])\s*(?=\S)"),
    re.compile(r"(?P<label>[QA问問答]\d{0,3})(?:\.\s|[、．\t]|(?<=[问問答])\s)\s*"),
)
_BRACKETED_TIME = re.compile(rf"(?=[\[(（【]){times.BRACKETED}\s*")


@dataclass(slots=True)
class Row:
    whole: str
    """Less its time."""
    start_ms: int | None = None
    end_ms: int | None = None
    label: str = ""
    said: str = ""
    alone: bool = False
    """The row holds nothing but what may be a name."""


def read(texts: Sequence[str]) -> prose.Transcript | None:
    rows = [parse(text) for text in texts]
    first = _first_spoken(rows)
    names = speakers(rows[first:])
    timed = sum(row.start_ms is not None for row in rows)
    if not names and (timed < 2 or 10 * timed < len(rows)):
        return None
    while first < len(rows) and rows[first].label not in names and rows[first].start_ms is None:
        first += 1
    last = len(rows)
    while last > first and (not texts[last - 1] or _is_credit(texts[last - 1])):
        last -= 1
    lines = list(_turns(list(split(rows[first:last], names)), names))
    found = prose.with_heading("timed" if timed > 1 else "dialogue", texts[:first], lines)
    found.left_out += filter(None, texts[last:])
    return found


def _is_credit(text: str) -> bool:
    """Such as （整理：张三）, after the last turn."""
    key, colon, _value = text.strip("()（）").replace("：", ":").partition(":")
    return bool(colon) and lexicon.is_a("particular", key) and not prose.is_sentence(text)


def parse(text: str) -> Row:
    row = Row(text)
    if found := _TIME_FIRST.match(text):
        row = Row(text[found.end() :], times.offset_ms(found["start"]), times.offset_ms(found["end"]))
    return labelled(row)


def labelled(row: Row) -> Row:
    for form in _OPENINGS:
        if (found := form.match(row.whole)) and labels.is_possible(label := labels.tidy(found["label"])):
            row.label, row.said = label, row.whole[found.end() :]
            if later := _BRACKETED_TIME.match(row.said):
                found, row.said = later, row.said[later.end() :]
            if start := found.groupdict().get("start"):
                row.start_ms, row.end_ms = times.offset_ms(start), times.offset_ms(found["end"])
            return row
    if len(row.whole) <= labels.LONGEST and not prose.is_sentence(row.whole) and labels.is_name(labels.tidy(row.whole)):
        row.label, row.alone = labels.tidy(row.whole), True
    return row


def speakers(rows: Sequence[Row]) -> set[str]:
    """Empty unless the labels make a conversation: a memoir has its colons too."""
    written = sum(bool(row.whole) for row in rows)
    counts = Counter(row.label for row in rows if row.label and not row.alone)
    alone = Counter(row.label for row in rows if row.alone)
    recurring = {label: count for label, count in alone.items() if count > 1}
    if counts.total() >= alone.total() or len(recurring) < 2 or 5 * sum(recurring.values()) < written:
        recurring = {}
    counts.update({label: count for label, count in alone.items() if label in recurring or labels.is_role(label)})
    names = {label for label, count in counts.items() if count > 1 or labels.is_name(label)}
    names = {label for label in names if _is_person(label) or not lexicon.is_a("particular", label)}
    share = sum(counts[label] for label in names) / max(written, 1)
    roles, regulars = sum(counts[label] for label in names if labels.is_role(label)), sum(counts[n] > 1 for n in names)
    is_talk = roles >= 2 or (regulars >= 2 and share >= 0.1) or (len(names) >= 2 and share >= 0.5) or share > 0.6
    return names if is_talk or (roles and share >= 0.5) else set()


def _is_person(label: str) -> bool:
    return labels.is_role(label) or labels.is_someone(label)


def split(rows: Sequence[Row], names: Collection[str]) -> Iterator[Row]:
    """A question and its answer may share a paragraph."""
    known = [name for name in names if len(names) <= 50]
    known += ["答", "A"] if {"问", "問", "Q"} & set(names) else []
    within = re.compile(
        rf"(?:(?<=[。？！?!])\s*|(?<=\.)\s+|(?<!\s)\s\s+|\t)({'|'.join(map(re.escape, known))})[:：]\s*"
    )
    for row in rows:
        if row.label not in names:
            row.label, row.said = "", row.whole
        row.said, *rest = within.split(row.said) if known else [row.said]
        yield row
        for label, said in zip(rest[::2], rest[1::2], strict=True):
            yield Row(said, row.start_ms, row.end_ms, label, said)


def _first_spoken(rows: Sequence[Row]) -> int:
    """After 时间：…, 受访人：林秀英 and the like."""
    first = 0
    for index, row in enumerate(rows[:40]):
        is_spoken = row.start_ms is not None or (row.label and not row.alone)
        if row.start_ms is None and prose.is_particular(row.whole):
            first = index + 1
        elif is_spoken and not any(lexicon.is_a(name, row.label) for name in ("machine_made", "body")):
            break
        elif is_spoken:
            first = index + 1
    return first


def _turns(rows: Sequence[Row], names: Collection[str]) -> Iterator[Line]:
    """A paragraph with no label carries on the last speaker's turn, unless only the questions are labelled."""
    only_questions = bool(names) and all(not row.label or lexicon.is_a("asker", row.label) for row in rows)
    line, held = Line("", ""), list[str]()
    for row in rows:
        is_answer = only_questions and line.label and any(held) and not row.label and not row.said[:1].islower()
        if row.label or row.start_ms is not None or is_answer:
            if any(held):
                yield _finished(line, held, names)
                line = Line("" if is_answer else line.label, "")
            line.label, held = row.label or line.label, []
            if row.start_ms is not None:
                line.start_ms, line.end_ms = row.start_ms, row.end_ms
        held.append(row.said)
    if any(held):
        yield _finished(line, held, names)


def _finished(line: Line, held: Sequence[str], names: Collection[str]) -> Line:
    text = "\n".join(prose.paragraphs(held))
    return Line(ASKER if not names and prose.is_question(text) else line.label, text, line.start_ms, line.end_ms)
