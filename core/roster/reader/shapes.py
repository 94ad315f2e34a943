"""What the reader's steps hand to each other."""

from dataclasses import dataclass, field
from enum import StrEnum

MEGABYTE = 1024 * 1024
MOST_MEGABYTES = 20
MOST_UNPACKED_MEGABYTES = 200
MOST_ROWS = 20_000
MOST_COLUMNS = 200
MOST_SHEETS = 200
MOST_CELLS = 4_000_000
"""In the rectangle that a sheet's values span, empty ones too."""

Line = tuple[int, list[str]]
"""A row's number as a spreadsheet shows it, and its cells."""


class Role(StrEnum):
    NAME = "name"
    SURNAME = "surname"
    BIRTH = "birth"
    WARD = "ward"
    ROOM = "room"
    ADDRESS = "address"
    DIALECT = "dialect"
    CONTACT = "contact"
    RELATION = "relation"
    PHONE = "phone"
    STATUS = "status"
    LEFT_ON = "left_on"
    UNUSED = "unused"


class DateOrder(StrEnum):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"
    YEAR_FIRST = "ymd"
    MINGUO = "minguo"


@dataclass(frozen=True)
class Remark:
    code: str
    value: str = ""


class Unreadable(Exception):
    """The whole file is refused."""

    def __init__(self, code: str, value: object = "") -> None:
        super().__init__(code)
        self.remark = Remark(code, str(value))


@dataclass
class Sheet:
    name: str
    lines: list[Line]
    """No blank ones."""
    hidden: bool = False
    separator: str = ""
    """Set for plain text, where one separator too many or too few shifts a row's cells."""


@dataclass
class Contact:
    name: str = ""
    relation: str = ""
    phones: list[str] = field(default_factory=list)


class Outcome(StrEnum):
    NEW = "new"
    KNOWN = "known"
    SKIPPED = "skipped"
    ERROR = "error"


@dataclass
class Entry:
    """One row, as it was understood."""

    sheet: str
    row: int
    name: str
    born: str = ""
    """1940, 1940-03 or 1940-03-05: as much as is certain."""
    ward: str = ""
    room: str = ""
    address: str = ""
    dialect: str = ""
    contacts: list[Contact] = field(default_factory=list)
    outcome: Outcome = Outcome.NEW
    remarks: list[Remark] = field(default_factory=list)

    def settle(self, outcome: Outcome, code: str, value: object = "") -> "Entry":
        self.outcome = outcome
        self.remarks.append(Remark(code, str(value)))
        return self
