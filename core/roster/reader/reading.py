"""A file's sheets and a person's choices, read as a list of residents."""

from dataclasses import dataclass, field

from core.roster.reader import births, headings, lexicon, namesakes, tables
from core.roster.reader.files import column_letters
from core.roster.reader.rows import RowReader
from core.roster.reader.shapes import DateOrder, Entry, Remark, Role, Sheet, Unreadable
from core.roster.reader.tables import Table

MOST_LAYOUTS = 20


@dataclass(frozen=True)
class Choices:
    """Where one is empty, the file decides."""

    columns: dict[str, str] = field(default_factory=dict)
    """Roles by `Column.key`."""
    sheets: list[int] | None = None
    """The numbers of those to read, from 1."""
    date_order: str = ""
    first_row: int | None = None
    ward: str = ""


@dataclass
class Column:
    key: str
    """Its letter. In the second layout of a file and those after, 2B and so on."""
    heading: str
    role: Role
    example: str = ""
    holds_ids: bool = False


@dataclass
class Layout:
    """The columns of all the tables that have the same headings."""

    columns: list[Column]
    sheets: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class SheetInfo:
    number: int
    name: str
    rows: int
    is_read: bool


@dataclass
class Reading:
    sheets: list[SheetInfo] = field(default_factory=list)
    layouts: list[Layout] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)


def read(sheets: list[Sheet], choices: Choices) -> Reading:
    found = [tables.on(sheet) for sheet in sheets]
    wanted = _likely(sheets, found) if choices.sheets is None else choices.sheets
    reading, layouts = Reading(), _layouts(found, choices)
    for number, (sheet, on_it) in enumerate(zip(sheets, found, strict=True), start=1):
        reading.sheets.append(SheetInfo(number, sheet.name, len(sheet.lines), number in wanted))
        if number not in wanted:
            reading.remarks.append(Remark("sheet_left_out", sheet.name))
            continue
        is_a_ward = len(wanted) > 1 and lexicon.is_just("ward", sheet.name)
        for table in on_it:
            layout = layouts[table.labels]
            if layout not in reading.layouts:
                reading.layouts.append(layout)
            layout.sheets = [*dict.fromkeys([*layout.sheets, sheet.name])]
            table.lines = [line for line in table.lines if line[0] >= (choices.first_row or 0)]
            _read_table(reading, sheet, table, layout, choices, sheet.name if is_a_ward else choices.ward)
    reading.remarks = list(dict.fromkeys(reading.remarks))
    namesakes.tell_apart(reading.entries)
    return reading


def column_keys(sheets: list[Sheet]) -> set[str]:
    layouts = _layouts([tables.on(sheet) for sheet in sheets], Choices())
    return {column.key for layout in layouts.values() for column in layout.columns}


def _read_table(reading: Reading, sheet: Sheet, table: Table, layout: Layout, choices: Choices, ward: str) -> None:
    roles = [column.role for column in layout.columns]
    if Role.NAME not in roles:
        reading.remarks.append(Remark("no_name_column"))
        return
    if Role.BIRTH not in roles:
        reading.remarks.append(Remark("no_birth_column"))
    if any(column.holds_ids for column in layout.columns):
        reading.remarks.append(Remark("ids_dropped"))
    orders = _date_orders(table, roles, choices)
    if len(orders) == 1 and not choices.date_order:
        reading.remarks.append(Remark(f"order_{next(iter(orders))}"))
    reading.entries += RowReader(sheet, table, roles, orders, ward).entries()


def _date_orders(table: Table, roles: list[Role], choices: Choices) -> set[DateOrder]:
    if choices.date_order:
        return {DateOrder(choices.date_order)}
    if Role.BIRTH not in roles:
        return set()
    at = roles.index(Role.BIRTH)
    heading = lexicon.plain(table.labels[at]) if at < len(table.labels) else ""
    if lexicon.has("minguo", heading):
        return {DateOrder.MINGUO}
    if hinted := next((order for order in DateOrder if order == "".join(_pattern_letters(heading))), None):
        return {hinted}
    return births.possible_orders(cells[at] for _number, cells in table.lines if at < len(cells))


def _pattern_letters(heading: str) -> list[str]:
    """The order of dd, mm and yy in a heading such as "DOB (dd/mm/yyyy)"."""
    return sorted((letter for letter in "dmy" if letter * 2 in heading), key=lambda letter: heading.index(letter * 2))


def _likely(sheets: list[Sheet], found: list[list[Table]]) -> list[int]:
    """Not the hidden ones, those with no names, or those of staff or former residents, unless nothing else is left."""
    numbered = list(enumerate(zip(sheets, found, strict=True), start=1))
    named = [
        (n, sheet) for n, (sheet, on_it) in numbered if any(Role.NAME in headings.roles([*t.labels]) for t in on_it)
    ]
    likely = [
        number
        for number, sheet in named
        if not (sheet.hidden or lexicon.has("gone", sheet.name) or lexicon.has("not_residents", sheet.name))
    ]
    return likely or [number for number, _sheet in named[:1]] or [1]


def _layouts(found: list[list[Table]], choices: Choices) -> dict[tuple[str, ...], Layout]:
    alike: dict[tuple[str, ...], list[Table]] = {}
    for table in (table for on_it in found for table in on_it):
        alike.setdefault(table.labels, []).append(table)
    if sum(map(bool, alike)) > MOST_LAYOUTS:
        raise Unreadable("too_many_layouts", MOST_LAYOUTS)
    return {
        labels: Layout(_columns(labels, same, str(number) if number > 1 else "", choices))
        for number, (labels, same) in enumerate(sorted(alike.items(), key=lambda item: not item[0]), start=1)
    }


def _columns(labels: tuple[str, ...], same: list[Table], prefix: str, choices: Choices) -> list[Column]:
    rows = [cells for table in same for _number, cells in table.lines]
    padded = [*labels, *[""] * (max(map(len, rows), default=0) - len(labels))]
    columns = []
    for index, (label, role) in enumerate(zip(padded, headings.roles(padded), strict=True)):
        key, holds_ids = prefix + column_letters(index), headings.is_id(label)
        example = next((cells[index] for cells in rows if index < len(cells) and cells[index]), "")
        chosen = Role.UNUSED if holds_ids else Role(choices.columns.get(key, role))
        columns.append(Column(key, label, chosen, "" if holds_ids else example, holds_ids))
    return columns
