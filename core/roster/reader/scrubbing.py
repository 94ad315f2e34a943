"""Tidying cells and removing ID numbers, before anything is stored or shown."""

import re
import unicodedata

from core.roster.reader import headings
from core.roster.reader.shapes import MOST_COLUMNS, Sheet

REMOVED = "▒▒▒"
LONGEST_CELL = 160
ID_NUMBER = re.compile(
    r"""
      (?<![\d+]) [1-9]\d{14,} [Xx]?                                # the mainland's 15 and 18 digits; bank cards
    | (?<!\d) \d{6} [ -] (?:19|20)\d\d [ -]? \d\d [ -]? \d\d [ -]? \d{3}[\dXx] (?!\d)
    | (?<![\d-]) [1-9]\d{3} (?:\ \d{4}){3} \ \d[\dXx]\d? (?!\d)
    | (?<!\d) \d{3,14} [*＊]{4,} \d{0,3}[\dXx]? (?<=[\d*Xx]{15})   # partly starred out
    | \d\.\d+ [Ee]\+?1[4-9]                                        # as Excel shortens it
    | (?<![A-Za-z\d]) (?:
          [A-Za-z][1289A-Da-d]\d{8}                                # Taiwan
        | [A-Za-z]{0,2}\d{6,7} \ ?\([\dAa]\)                       # Hong Kong and Macau
        | [A-Z]{1,2}\d{6,9}[A-Z]?                                  # passports, Singapore, National Insurance
        | [A-Z]{2} (?:\ \d\d){3} \ [A-D]
        | (?<!-) \d{3}-\d\d-\d{4}                                  # Social Security
      ) (?![A-Za-z\d])
    """,
    re.VERBOSE,
)
LABELLED = re.compile(
    r"(?i)((?:身[份分][证證]|[证證]件|[护護]照|[医社健醫]保|\b(?:nhs|ssn|id|passport)\b)\D{0,8}?)"
    r"[A-Z]{0,2}\d[\dX -]{5,}"
)
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]|_x000D_")
KEPT_AS_TEXT = re.compile(r'^="(.*)"$|^\'(.*)\'$|^\'(\d.*)')
FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | dict.fromkeys(range(0x2010, 0x2016), ord("-"))


def scrubbed(sheet: Sheet) -> Sheet:
    """A column that is headed as one of ID numbers is emptied, whatever its values look like."""
    lines, secret, is_headed = [], set[int](), False
    for number, raw in sheet.lines:
        cells = [clean(cell) if cell else "" for cell in raw[:MOST_COLUMNS]]
        labelled = {index for index, cell in enumerate(cells) if headings.is_id(cell)}
        if headings.is_heading_row(cells, below_another=is_headed):
            secret, is_headed = labelled, True
        else:
            cells = [
                REMOVED if cell and at in secret - labelled and _has_digit(cell) else cell
                for at, cell in enumerate(cells)
            ]
            secret |= labelled
        if any(cells):
            lines.append((number, cells))
    return Sheet(clean(sheet.name), lines, sheet.hidden, sheet.separator)


def clean(cell: str) -> str:
    text = unicodedata.normalize("NFC", INVISIBLE.sub("", cell[: LONGEST_CELL * 4])).translate(FULL_WIDTH)
    text = "\n".join(" ".join(line.split()) for line in text.strip().splitlines() if line.strip())
    text = KEPT_AS_TEXT.sub(lambda kept: kept[kept.lastindex or 0], text)
    if _has_digit(text):
        text = ID_NUMBER.sub(REMOVED, LABELLED.sub(rf"\1{REMOVED}", text))
    return text[:LONGEST_CELL]


def _has_digit(text: str) -> bool:
    return re.search(r"\d", text) is not None
