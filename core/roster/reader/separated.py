"""CSV and its relatives, with whatever separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from core.roster.reader import headings
from core.roster.reader.shapes import MOST_ROWS, Line, Sheet, Unreadable

SEPARATORS = "\t,;|，；、^~:"
SPACES = {"  ": re.compile(r"[^\S\n]{2,}|\u3000"), " ": re.compile(r"[^\S\n]+")}
DECLARED = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
SAMPLE_LINES, SAMPLE_LENGTH = 60, 50_000


def sheet(text: str) -> Sheet:
    if not re.search(r"\w", text):
        raise Unreadable("empty")
    if declared := DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        sample = text.lstrip()[:SAMPLE_LENGTH]
        separator = max([*SEPARATORS, *SPACES], key=lambda candidate: _fit(sample, candidate))
    lines = list(islice(_lines(text, separator), MOST_ROWS + 1))
    # A quotation mark that is never closed swallows the rows after it.
    for number, cells in lines:
        swallowed = (cell.split("\n")[1:] for cell in cells if "\n" in cell)
        width = max(len(lines[0][1]), len(cells), 3)
        if any(line.count(separator) >= width - 1 for rest in swallowed for line in rest):
            raise Unreadable("open_quote", number)
    return Sheet("", lines, separator=separator)


def _fit(sample: str, separator: str) -> tuple[bool, int, int]:
    """The right one yields the most headings, or failing that the most rows of one width."""
    try:
        rows = [cells for _number, cells in islice(_lines(sample, separator, whole=False), SAMPLE_LINES)]
    except Unreadable:
        return False, -1, 0
    known = max((headings.count_known(cells) for cells in rows if headings.is_heading_row(cells)), default=0)
    # Names hold spaces, so a space is never taken for the separator without headings to prove it.
    widths = Counter(len(cells) for cells in rows if len(cells) > 1 and separator in "\t,;|，")
    return known > 1 and separator not in SPACES, known, max(widths.values(), default=0)


def _lines(text: str, separator: str, *, whole: bool = True) -> Iterator[Line]:
    rows: Iterator[list[str]]
    if separator in SPACES and not (separator == " " and '"' in text):
        rows = (SPACES[separator].split(line.strip()) for line in io.StringIO(text))
    else:
        rows = csv.reader(io.StringIO(f"{text}\n\0" if whole else text), delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for number, cells in enumerate(rows, start=1):
            if cells == ["\0"]:
                return
            # The mark that was put after the last line is inside a cell.
            if cells and cells[-1].endswith("\0"):
                raise Unreadable("open_quote", number)
            if any(cell.strip() for cell in cells):
                yield number, cells
    except csv.Error:
        raise Unreadable("open_quote", number + 1) from None
