"""Which rows are one person: within a file, and against those who live in the home already."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from core.roster.reader import lexicon
from core.roster.reader.shapes import Entry, Outcome, Remark

WHOLE_DATE = len("1940-03-05")
MOST_OF_ONE_NAME = 200


@dataclass(frozen=True, eq=False)
class Known:
    names: tuple[str, ...]
    """As she is called now, and as a roster had it."""
    born: str
    ward: str
    room: str


def key(name: str) -> str:
    """Alike in either script, however it is spaced, and for "Smith, Ann" and "Ann Smith"."""
    return "".join(sorted(lexicon.plain(name).replace(",", " ").split()))


def tell_apart(entries: Iterable[Entry]) -> None:
    for group in _by_name(entries).values():
        people: list[Entry] = []
        for entry in group:
            if len(people) >= MOST_OF_ONE_NAME:
                entry.settle(Outcome.ERROR, "indistinct", people[0].row)
            elif (same := next((earlier for earlier in people if _is_repeat(earlier, entry)), None)) is None:
                people.append(entry)
            elif len(entry.born) == WHOLE_DATE or entry.room or (entry.born and entry.contacts == same.contacts):
                same.contacts += [contact for contact in entry.contacts if contact not in same.contacts]
                entry.settle(Outcome.SKIPPED, "repeat", same.row)
            else:
                entry.settle(Outcome.ERROR, "indistinct", same.row)
        for entry in people if len(people) > 1 else ():
            entry.remarks.append(Remark("namesake"))


def match(entries: Iterable[Entry], residents: Iterable[Known]) -> None:
    """Each resident accounts for one row at most, the closest fits first."""
    by_name = defaultdict(list)
    for resident in residents:
        for name in set(map(key, resident.names)):
            by_name[name].append(resident)
    for name, rows in _by_name(entries).items():
        free = list(by_name[name])
        for fits in FITS:
            for entry in rows:
                if entry.outcome == Outcome.NEW and (same := next((one for one in free if fits(entry, one)), None)):
                    free.remove(same)
                    entry.outcome, entry.remarks = Outcome.KNOWN, []
        left = [entry for entry in rows if entry.outcome == Outcome.NEW]
        for entry in left:
            rivals = [other for other in left if any(_may_be(entry, one) and _may_be(other, one) for one in free)]
            if len(rivals) == 1:
                entry.settle(Outcome.KNOWN, "taken_for_known")
            elif rivals:
                entry.settle(Outcome.ERROR, "which_resident")
            elif entry.room and any(_same_place(entry, one) for one in free):
                entry.settle(Outcome.ERROR, "born_otherwise")
            elif by_name[name] and Remark("namesake") not in entry.remarks:
                entry.remarks.append(Remark("namesake"))


def _by_name(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    groups = defaultdict(list)
    for entry in entries:
        if entry.outcome == Outcome.NEW:
            groups[key(entry.name)].append(entry)
    return groups


def _is_repeat(one: Entry, other: Entry) -> bool:
    return one.born == other.born and (len(one.born) == WHOLE_DATE or _same_place(one, other))


def _same_place(entry: Entry, other: Entry | Known) -> bool:
    return entry.room == other.room and key(entry.ward) == key(other.ward)


def _may_be(entry: Entry, resident: Known) -> bool:
    return entry.born.startswith(resident.born) or resident.born.startswith(entry.born)


FITS: tuple[Callable[[Entry, Known], bool], ...] = (
    lambda entry, resident: entry.born == resident.born and _same_place(entry, resident),
    lambda entry, resident: entry.born == resident.born and len(entry.born) == WHOLE_DATE,
    lambda entry, resident: _may_be(entry, resident) and bool(entry.room) and _same_place(entry, resident),
)
