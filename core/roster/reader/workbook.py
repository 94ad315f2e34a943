"""A program that turns a workbook on standard input into JSON.

Calamine aborts its process when a damaged or crafted file makes it ask for too much memory, so it gets one of its own.
"""

import io
import json
import resource
import sys
from contextlib import suppress
from datetime import date
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

MOST_MEMORY = 1024**3
LONGEST_CELL = 500


def read(data: bytes, most_rows: int, most_cells: int) -> dict[str, Any]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = []
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = workbook.get_sheet_by_name(about.name)
        if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > most_cells:
            return {"refusal": "far_cell", "end": sheet.end}
        lines = _lines(sheet)
        if (most_rows := most_rows - len(lines)) < 0:
            return {"refusal": "too_many_rows"}
        sheets.append({"name": about.name, "lines": lines, "hidden": about.visible != SheetVisibleEnum.Visible})
    return {"sheets": sheets}


def _lines(sheet: CalamineSheet) -> list[tuple[int, list[str]]]:
    rows = sheet.to_python(skip_empty_area=False)
    filled = [number for number, row in enumerate(rows) if any(cell != "" and _text(cell).strip() for cell in row)]
    # A ward that is merged down over its residents belongs to each of them.
    for (top, left), (bottom, _right) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = rows[top][left]
    return [(number + 1, [_text(cell) for cell in rows[number]]) for number in filled]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    return cell.isoformat()[:10] if isinstance(cell, date) else str(cell)[:LONGEST_CELL]


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError, OSError):  # macOS has no such limit.
        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    try:
        answer = read(sys.stdin.buffer.read(), int(sys.argv[1]), int(sys.argv[2]))
    except PasswordError:
        answer = {"refusal": "password"}
    except MemoryError:
        answer = {"refusal": "too_heavy"}
    sys.stdout.write(json.dumps(answer))
