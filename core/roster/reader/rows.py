"""Reading one table's rows as residents, and telling them from totals, footers and empty beds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core.roster.reader import births, contacts, headings, lexicon
from core.roster.reader.scrubbing import REMOVED
from core.roster.reader.separated import SPACES
from core.roster.reader.shapes import DateOrder, Entry, Outcome, Remark, Role, Sheet
from core.roster.reader.tables import Table
from providers.text import HAN

LONGEST_NAME, LONGEST_PLACE, LONGEST_ADDRESS = 60, 60, 20
NOT_IN_A_NAME = re.compile(r"\d{3}|[:;!?=@#<>|、/&。\n\ufffd]|^[\d+-]|[^\x00-\x7f],|^[^·•‧・.()]*[\u4e00-\u9fff]{9}")


@dataclass
class RowReader:
    sheet: Sheet
    table: Table
    roles: list[Role]
    orders: set[DateOrder]
    ward: str
    """For a row that names none. A row that holds only a ward's name changes it for those below."""

    def entries(self) -> Iterator[Entry]:
        for number, cells in self.table.titles:
            self._take_ward(cells)
            yield self._aside(number, cells).settle(Outcome.SKIPPED, "title")
        for number, cells in self.table.lines:
            yield self._entry(number, cells)

    def _entry(self, number: int, cells: list[str]) -> Entry:
        name, filled = self._name(cells), [cell for cell in cells if cell]
        first, is_alone = filled[0], len(set(filled)) == 1
        if self._take_ward(cells):
            return self._aside(number, cells).settle(Outcome.SKIPPED, "ward_title")
        is_footer = any(lexicon.has(kind, text) for kind in ("total", "footer") for text in (first, name))
        if is_footer and not (name != first and "-" in births.birth(self._text(cells, Role.BIRTH), self.orders).text):
            return self._aside(number, cells).settle(Outcome.SKIPPED, "footer")
        if not re.search(r"[\w▒]", name) or lexicon.is_just("vacant", name):
            is_someone = not is_alone and any(re.search(r"\d", self._text(cells, r)) for r in (Role.BIRTH, Role.PHONE))
            return self._aside(number, cells).settle(Outcome.ERROR if is_someone else Outcome.SKIPPED, "no_name")
        entry = Entry(self.sheet.name, number, name)
        if self._is_shifted(cells):
            return entry.settle(Outcome.ERROR, "shifted")
        if NOT_IN_A_NAME.search(name) or REMOVED in name or len(name) > LONGEST_NAME or len(name.split()) > 6:
            return entry.settle(Outcome.ERROR, "bad_name")
        if lexicon.has("gone", self._text(cells, Role.STATUS)) or re.search(r"\d", self._text(cells, Role.LEFT_ON)):
            return entry.settle(Outcome.SKIPPED, "gone")
        if any(lexicon.has("gone", aside) for aside in headings.BRACKETED.findall(name)):
            return entry.settle(Outcome.SKIPPED, "gone")
        if is_alone and sum(role != Role.UNUSED for role in self.roles) > 2:
            entry.remarks.append(Remark("name_alone"))
        return self._filled_in(entry, cells)

    def _filled_in(self, entry: Entry, cells: list[str]) -> Entry:
        entry.ward = self._text(cells, Role.WARD).rstrip(".。") or self.ward
        entry.room = self._text(cells, Role.ROOM, "-")
        entry.address = self._text(cells, Role.ADDRESS)
        entry.dialect = _dialect(self._text(cells, Role.DIALECT))
        of_contacts = [pair for pair in zip(self.roles, cells, strict=False) if pair[0] in headings.OF_A_CONTACT]
        entry.contacts, remarks = contacts.contacts(of_contacts)
        entry.remarks += remarks
        if Role.WARD in self.roles and not self._text(cells, Role.WARD):
            entry.remarks.append(Remark("no_ward"))
        written = self._text(cells, Role.BIRTH)
        birth = births.birth(written, self.orders)
        entry.born = birth.text
        if birth.doubt:
            entry.settle(Outcome.NEW if birth.text else Outcome.ERROR, birth.doubt, written)
        for text, longest in (entry.ward, LONGEST_PLACE), (entry.room, LONGEST_PLACE), (entry.address, LONGEST_ADDRESS):
            if len(text) > longest:
                entry.settle(Outcome.ERROR, "too_long", text)
        return entry

    def _text(self, cells: list[str], wanted: Role, gap: str = " ") -> str:
        """Several columns may hold parts of one thing, as a building and a floor do."""
        parts = (cell for role, cell in zip(self.roles, cells, strict=False) if role == wanted and cell)
        return gap.join(
            re.sub(r"^(\d+)\.0$", r"\1", part).replace("\n", " ") for part in parts if not lexicon.is_blank(part)
        )

    def _name(self, cells: list[str]) -> str:
        given, surname = (
            " ".join(cell for role, cell in zip(self.roles, cells, strict=False) if role == wanted and cell)
            for wanted in (Role.NAME, Role.SURNAME)
        )
        if not HAN.search(given + surname):
            return " ".join(f"{given} {surname}".split())
        name = given if len(given) > 2 and given.startswith(surname) else surname + given
        # 王　芳 is padded to line up with longer names. Two whole names on two lines are left to be refused.
        return re.sub(r"(?<=[^\x00-\x7f]) (?=[^\x00-\x7f])", "", name.replace("\n", "") if len(name) < 5 else name)

    def _is_shifted(self, cells: list[str]) -> bool:
        if not (self.sheet.separator and self.table.labels):
            return False
        if self.sheet.separator in SPACES:
            return len(cells) != len(self.table.labels)
        return any(cells[len(self.table.labels) :])

    def _take_ward(self, cells: list[str]) -> bool:
        filled = {cell for cell in cells if cell}
        if len(filled) != 1 or not lexicon.is_just("ward", text := filled.pop()):
            return False
        if self._name(cells) and not lexicon.is_just("place", text):
            return False
        self.ward = text
        return True

    def _aside(self, number: int, cells: list[str]) -> Entry:
        return Entry(self.sheet.name, number, " ".join(dict.fromkeys(filter(None, cells)))[:LONGEST_NAME])


def _dialect(cell: str) -> str:
    """The first that is named."""
    text = lexicon.plain(cell)
    named = [
        (found.start(), name) for name, known in lexicon.section("dialects").items() if (found := known.search(text))
    ]
    return min(named)[1] if named else "other" if cell else ""
