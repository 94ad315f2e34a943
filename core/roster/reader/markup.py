"""The HTML tables and Excel 2003 XML that record systems save under the name .xls."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree

from core.roster.reader.shapes import MOST_COLUMNS, MOST_ROWS, Line, Sheet, Unreadable

EXCEL = "{urn:schemas-microsoft-com:office:spreadsheet}"
Cell = tuple[str, int, int, int]
"""Its text, its column if it names one, and how many columns and rows it spans."""


def is_markup(text: str) -> bool:
    return re.match(r"\s*<(?:[?!]|html|head|meta|body|table|style|div|workbook)", text, re.IGNORECASE) is not None


def sheets(text: str) -> list[Sheet]:
    found = list(_excel(text) if re.search(r"<(?:\w+:)?Workbook\b", text[:5000]) else _html(text))
    if not found:
        raise Unreadable("no_table")
    return found


def _html(text: str) -> Iterator[Sheet]:
    if len(re.findall("<table", text, re.IGNORECASE)) > len(re.findall("</table", text, re.IGNORECASE)):
        raise Unreadable("damaged")
    root = etree.fromstring(text.encode(), etree.HTMLParser(encoding="utf-8", remove_comments=True))
    if root is None:
        return
    etree.strip_elements(root, "script", "style", with_tail=False)
    for line_break in root.iter("br", "p"):
        line_break.tail = f"\n{line_break.tail or ''}"
    # The headings are often a table of their own, above that of the rows.
    rows = (row for row in root.iter("tr") if row.find(".//tr") is None)
    if lines := _laid_out((0, map(_html_cell, row.iter("td", "th"))) for row in rows):
        yield Sheet("", lines)


def _html_cell(cell: Any) -> Cell:
    return "".join(cell.itertext()), 0, _count(cell.get("colspan")) or 1, _count(cell.get("rowspan")) or 1


def _excel(text: str) -> Iterator[Sheet]:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(text.strip().encode(), parser)
    except etree.XMLSyntaxError:
        raise Unreadable("damaged") from None
    etree.strip_elements(root, f"{EXCEL}Comment")
    for sheet in root.iter(f"{EXCEL}Worksheet"):
        rows = (
            (_count(row.get(f"{EXCEL}Index")), map(_excel_cell, row.iter(f"{EXCEL}Cell")))
            for row in sheet.iter(f"{EXCEL}Row")
        )
        hidden = "Hidden" in (sheet.findtext(".//{*}Visible") or "")
        yield Sheet(sheet.get(f"{EXCEL}Name", ""), _laid_out(rows), hidden)


def _excel_cell(cell: Any) -> Cell:
    column, across, down = (_count(cell.get(f"{EXCEL}{name}")) for name in ("Index", "MergeAcross", "MergeDown"))
    return "".join(cell.itertext()), column, across + 1, down + 1


def _count(attribute: str | None) -> int:
    return int(attribute) if attribute and attribute.isdecimal() and len(attribute) < 8 else 0


def _laid_out(rows: Iterable[tuple[int, Iterable[Cell]]]) -> list[Line]:
    """A cell that spans rows is repeated in each. One that spans columns stands in the first."""
    lines: list[Line] = []
    hanging: dict[int, tuple[str, int]] = {}
    number = 0
    for named_row, cells in rows:
        number = named_row or number + 1
        placed = {column: text for column, (text, last) in hanging.items() if last >= number}
        column, has_its_own = 0, False
        for text, named_column, across, down in cells:
            column = named_column - 1 if named_column else column
            while column in placed:
                column += 1
            if text.strip() and column >= MOST_COLUMNS:
                raise Unreadable("too_many_columns")
            for covered in range(column, min(column + across, MOST_COLUMNS)):
                placed[covered] = text if covered == column else ""
                hanging[covered] = (placed[covered], number + down - 1)
            column, has_its_own = column + across, has_its_own or bool(text.strip())
        if has_its_own:
            lines.append((number, [placed.get(index, "") for index in range(max(placed) + 1)]))
        if len(lines) > MOST_ROWS:
            raise Unreadable("too_many_rows")
    return lines
