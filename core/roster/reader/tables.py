"""Finding the tables on a sheet: below titles, under one or two rows of headings, stacked or side by side."""

from dataclasses import dataclass, field

from core.roster.reader import headings, lexicon
from core.roster.reader.shapes import Line, Role, Sheet


@dataclass
class Table:
    labels: tuple[str, ...]
    """Empty when no row of headings was recognised."""
    titles: list[Line] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)


def on(sheet: Sheet) -> list[Table]:
    tables, lines = [Table(())], list(reversed(sheet.lines))
    while lines:
        number, cells = lines.pop()
        is_heading = tuple(cells) == tables[-1].labels or headings.is_heading_row(cells, below_another=len(tables) > 1)
        if not (is_heading or _continues_above(cells, lines)):
            tables[-1].lines.append((number, cells))
            continue
        if lines and _is_second_row(cells, lines[-1][1]):
            cells = _joined(cells, lines.pop()[1])
        # Printed lists repeat their headings on every page.
        if tuple(cells) != tables[-1].labels:
            above = tables[-1].lines
            is_titled = len(tables) > 1 and above and _names_a_ward(above[-1][1])
            tables.append(Table(tuple(cells), [above.pop()] if is_titled else []))
    if len(tables) > 1:
        unheaded = tables.pop(0)
        tables[0].titles = unheaded.lines
    return [part for table in tables for part in _side_by_side(table)]


def _continues_above(cells: list[str], rest: list[Line]) -> bool:
    """Such as 老人信息 and 家属信息, each over a 姓名 of its own."""
    groups = [cell for cell in cells if cell]
    has_contact = len(groups) > 1 and Role.CONTACT in map(headings.role_of, groups)
    return has_contact and bool(rest) and _is_second_row(cells, rest[-1][1]) and headings.is_heading_row(rest[-1][1])


def _is_second_row(upper: list[str], lower: list[str]) -> bool:
    pairs = list(zip(upper, lower, strict=False))
    if any(headings.role_of(a) == Role.NAME and below and not headings.role_of(below) for a, below in pairs):
        return False
    own = [below for above, below in pairs if below and below != above] + [cell for cell in lower[len(upper) :] if cell]
    return bool(own) and headings.count_known(own) * 2 > len(own)


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    labels, group = [], ""
    for index in range(max(len(upper), len(lower))):
        above, below = (row[index] if index < len(row) else "" for row in (upper, lower))
        group = above or group
        is_of_contact = headings.role_of(group) == Role.CONTACT and below and below != group
        labels.append(f"{group} {below}" if is_of_contact else below or above)
    return labels


def _side_by_side(table: Table) -> list[Table]:
    """A short list is often printed in two or three identical blocks."""
    filled = [(index, lexicon.plain(label)) for index, label in enumerate(table.labels) if label]
    blocks = sum(headings.role_of(label) == Role.NAME for _index, label in filled)
    size = len(filled) // max(blocks, 1)
    if blocks < 2 or [label for _index, label in filled] != [label for _index, label in filled[:size]] * blocks:
        return [table]
    parts = []
    for block in range(blocks):
        part = slice(filled[block * size][0], filled[(block + 1) * size - 1][0] + 1)
        parts.append(Table(table.labels[part], _cut(table.titles, part), _cut(table.lines, part)))
    return parts


def _cut(lines: list[Line], part: slice) -> list[Line]:
    """A ward's name that stands alone in its row heads every block."""
    cut = ((number, [max(cells)] if _names_a_ward(cells) else cells[part]) for number, cells in lines)
    return [(number, cells) for number, cells in cut if any(cells)]


def _names_a_ward(cells: list[str]) -> bool:
    return sum(map(bool, cells)) == 1 and lexicon.is_just("place", max(cells))
