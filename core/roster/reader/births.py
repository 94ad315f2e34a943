"""Dates of birth, read as far as they are certain."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from core.roster.reader import lexicon
from core.roster.reader.shapes import DateOrder

EARLIEST, LATEST = 1910, 2010
"""The number 1940 in a cell that is formatted as a date shows as a day in 1905."""
MINGUO_ZERO = 1911
EXCEL_ZERO = date(1899, 12, 30)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
DIGITS = str.maketrans("〇零○一二三四五六七八九元正", "00012345678911")
ASIDE = re.compile(
    r"(?<=\d)[t ,]+(?:[上下]午)?\d{1,2}:\d\d.*|[上下]午\d.*|\(?\d+岁\)?|\((?:age )?\d{2,3}\)|(?:星期|周)."
    r"|\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b|\bof\b|[西公]元|[公阳国]历|出?生"
)
Parts = tuple[int, ...]


@dataclass(frozen=True)
class Birth:
    text: str = ""
    """1940, 1940-03 or 1940-03-05."""
    doubt: str = ""
    """The code of a remark. With no text, it is an error."""


def possible_orders(cells: Iterable[str]) -> set[DateOrder]:
    """Those that fit every date in a column whose order is in question. Empty for a column that mixes them."""
    orders = set(DateOrder)
    for cell in cells:
        orders &= set(_by_order(_numbers(_plain(cell)))) or orders
    return orders


def birth(cell: str, orders: set[DateOrder]) -> Birth:
    if lexicon.is_blank(cell):
        return Birth()
    text = _plain(cell)
    if lexicon.has("lunar", cell):
        year = birth(text.partition("年")[0].replace("农历", "").replace("阴历", "").split("(")[0], orders).text[:4]
        return Birth(year, "lunar" if year else "bad_birth")
    if minguo := re.fullmatch(r"(?:中华)?(?:民国?|roc)\s*(.*)", text):
        return _one(_by_order(_numbers(minguo[1])).get(DateOrder.MINGUO))
    if re.fullmatch(r"\d{4}[.,]1", text):
        # A spreadsheet drops the last digit of 1940.10.
        return _one((int(text[:4]),), "january_or_october")
    if re.fullmatch(r"(?:\d{5}|[3-9]\d{3})(?:\.\d+)?", text):
        day = EXCEL_ZERO + timedelta(days=int(float(text)))
        return _one((day.year, day.month, day.day), "serial")
    if parts := _with_month_name(text) or _plainly(_numbers(text)):
        return _one(parts)
    readings = _by_order(_numbers(text))
    fitting = {parts for order, parts in readings.items() if order in (orders or readings)}
    if len(fitting) < 2:
        return _one(next(iter(fitting), None))
    years = {parts[:1] for parts in fitting}
    return _one(years.pop(), "day_or_month") if len(years) == 1 else Birth(doubt="which_year")


def _plain(cell: str) -> str:
    text = lexicon.plain(cell).translate(DIGITS)
    text = re.sub(
        r"(\d?)十(\d?)", lambda ten: f"{ten[1] or 1}{ten[2] or 0}", text.replace("廿", "2十").replace("卅", "3十")
    )
    text = re.sub(r"^(\d\d?)[,' ](\d{3})(?=$|\.)", r"\1\2", ASIDE.sub("", text).strip(" ,"))
    return re.sub(r"^(\d{4,})[.,]0+$", r"\1", text)


def _numbers(text: str) -> list[str]:
    if not re.fullmatch(r"\d{1,8}(?:[-/.,·。\\ 年月]+\d{1,4}){0,2}[.年月日号]?", text):
        return []
    numbers = re.findall(r"\d+", text)
    if len(numbers) > 1 or len(text := numbers[0]) < 6:
        return numbers
    if len(text) == 8:
        is_year_first = text.startswith(("19", "20")) and _is_date((int(text[:4]), int(text[4:6]), int(text[6:])))
        return [text[:4], text[4:6], text[6:]] if is_year_first else [text[:2], text[2:4], text[4:]]
    if len(text) == 6 and text.startswith("19") and int(text[2:4]) > 12:
        return [text[:4], text[4:]]
    return [text[:-4], text[-4:-2], text[-2:]]


def _plainly(numbers: list[str]) -> Parts | None:
    if len(numbers) == 2 and len(numbers[1]) == 4:
        numbers = numbers[::-1]
    return tuple(map(int, numbers)) if numbers and len(numbers[0]) == 4 else None


def _with_month_name(text: str) -> Parts | None:
    words, numbers = re.findall(r"[^\W\d]+", text), re.findall(r"\d+", text)
    if len(words) != 1 or words[0][:3] not in MONTHS or len(numbers) not in (1, 2):
        return None
    *day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
    if len(year) != 4 and not day and int(year) <= 31:
        return None  # "Mar-25" may be a day with no year.
    return (_full_year(year), MONTHS.index(words[0][:3]) + 1, *map(int, day))


def _by_order(numbers: list[str]) -> dict[DateOrder, Parts]:
    if not numbers or _plainly(numbers):
        return {}
    first, rest = numbers[0], tuple(map(int, numbers[1:]))
    readings = {DateOrder.MINGUO: (int(first) + MINGUO_ZERO, *rest)}
    if len(first) == 2:
        readings[DateOrder.YEAR_FIRST] = (_full_year(first), *rest)
    if len(numbers) == 3 and len(first) < 3 and len(numbers[2]) in (2, 4):
        readings[DateOrder.DAY_FIRST] = (_full_year(numbers[2]), rest[0], int(first))
        readings[DateOrder.MONTH_FIRST] = (_full_year(numbers[2]), int(first), rest[0])
    return {order: parts for order, parts in readings.items() if _is_date(parts)}


def _full_year(year: str) -> int:
    return int(year) + (1900 if len(year) == 2 else 0)


def _is_date(parts: Parts) -> bool:
    try:
        return EARLIEST <= date(*(*parts, 1, 1)[:3]).year <= LATEST
    except (ValueError, OverflowError):
        return False


def _one(parts: Parts | None, doubt: str = "") -> Birth:
    if parts is None or not _is_date(parts):
        return Birth(doubt="bad_birth")
    return Birth("-".join(f"{part:02}" for part in parts), doubt)
