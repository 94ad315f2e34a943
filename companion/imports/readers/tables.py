"""A transcript laid out as a table, written out again as lines that open with a time and a speaker."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from companion.imports.lines import Unreadable
from companion.imports.readers import labels, lexicon, times

Table = Sequence[Sequence[str]]
_TIME = re.compile(times.BRACKETED)
_COLUMNS = ("speaker_column", "text_column", "time_column", "asker", "teller")


def flatten(table: Table) -> Iterator[str]:
    columns: list[str] = []
    for row in table:
        cells = [cell.strip() for cell in row]
        if named := _columns(cells):
            columns = named
        elif len(cells) == len(columns):
            yield from _by_column(cells, columns)
        else:
            yield from _by_shape([cell for cell in cells if cell])


def unpacked(rows: list[str]) -> list[str]:
    """For text with tabs, commas or semicolons between its columns. Any other table of the sort is a spreadsheet."""
    opening = [row for row in rows[:60] if row][:20]
    for delimiter in "\t,;":
        if not any(delimiter in row for row in opening):
            continue
        try:
            sample = list(csv.reader((row[:10_000] for row in opening), delimiter=delimiter))
            if any(map(_columns, sample[:5])):
                return _lines(list(csv.reader((f"{row}\n" for row in rows), delimiter=delimiter)))
        except csv.Error:
            raise Unreadable("damaged") from None
        if _is_sheet(sample):
            raise Unreadable("spreadsheet")
    if 3 * sum("\t" in row for row in opening) > len(opening):
        return _lines([row.split("\t") for row in rows])
    return rows


def _lines(table: Table) -> list[str]:
    return [row.strip() for text in flatten(table) for row in text.split("\n")]


def _is_sheet(sample: Table) -> bool:
    size, count = Counter(map(len, sample)).most_common(1)[0]
    cells = [cell for row in sample for cell in row]
    terse = sum(len(cell.split()) <= 3 and len(cell) <= 24 and not re.search("[，。？?]", cell) for cell in cells)
    is_timed = 2 * sum(any(map(_TIME.fullmatch, row)) for row in sample) > len(sample)
    return size >= 3 and count >= max(2, 0.7 * len(sample)) and terse > 0.85 * len(cells) and not is_timed


def _columns(cells: Sequence[str]) -> list[str]:
    """Empty unless this is a row of headers."""
    names = [cell.strip() for cell in cells]
    found = [next((kind for kind in _COLUMNS if name and lexicon.is_a(kind, name)), "") for name in names]
    others = sum(bool(kind) for kind in found) > 1
    return found if ("text_column" in found and others) or {"asker", "teller"} <= set(found) else []


def _by_column(cells: Sequence[str], columns: Sequence[str]) -> Iterator[str]:
    def under(kind: str) -> list[str]:
        return [cell for cell, column in zip(cells, columns, strict=True) if column == kind and cell]

    when = [cell.strip("[]()（）【】") for cell in under("time_column") if _TIME.fullmatch(cell)]
    opening = f"[{'-'.join(when[:2])}] " if when else ""
    for text in under("text_column"):
        yield opening + "".join(f"{name.rstrip(':：')}: " for name in under("speaker_column")[:1]) + text
    for kind, label in (("asker", "Q"), ("teller", "A")):
        yield from (f"{opening}{label}: {text}" for text in under(kind))


def _by_shape(cells: list[str]) -> Iterator[str]:
    cells = cells[1:] if len(cells) > 2 and cells[0].isdigit() else cells
    when = [cell.strip("[]()（）【】") for cell in cells[:-1] if _TIME.fullmatch(cell)]
    rest = [cell for cell in cells[:-1] if not _TIME.fullmatch(cell)] + cells[-1:]
    opening = f"[{'-'.join(when[:2])}] " if when else ""
    if len(rest) == 2 and (named := re.fullmatch(rf"(?s)(.+?)\s+{times.BRACKETED}", rest[0][:100])):
        opening, rest[0] = f"[{named['start']}] ", named[1]
    if len(rest) == 2 and _TIME.fullmatch(rest[1]):
        yield " ".join(rest)
    elif len(rest) % 2 == 0 and rest and all(labels.is_possible(key.rstrip(":：")) for key in rest[::2]):
        yield from (f"{opening}{key.rstrip(':：')}: {text}" for key, text in zip(rest[::2], rest[1::2], strict=True))
    else:
        yield opening + "\n".join(rest)
