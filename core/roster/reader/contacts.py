"""Who the roster says to ring, from however many columns."""

import re

from core.roster.reader import lexicon
from core.roster.reader.scrubbing import REMOVED
from core.roster.reader.shapes import Contact, Remark, Role

NUMBER = re.compile(r"(?:\(?\+\d|\(\d|\d)[\d ().-]*\d(?: ?(?:#|转|轉|分[机機]|ext\.?|x) ?\d{1,5})?", re.IGNORECASE)
SHORTENED = re.compile(r"\d[.,]\d+e\+?\d+", re.IGNORECASE)
FEWEST_DIGITS, MOST_DIGITS = 7, 15


def contacts(cells: list[tuple[Role, str]]) -> tuple[list[Contact], list[Remark]]:
    """Each column of contacts' names begins another contact, and the phones after it are that one's."""
    found, remarks = [Contact()], []
    if sum(role == Role.PHONE for role, _cell in cells) == 1 == sum(role == Role.CONTACT for role, _cell in cells):
        cells = sorted(cells, key=lambda pair: pair[0] != Role.CONTACT)
    for role, cell in cells:
        if role == Role.CONTACT and (found[-1].name or found[-1].phones):
            found.append(Contact())
        if lexicon.is_blank(cell):
            continue
        if role == Role.RELATION:
            found[-1].relation = cell
            continue
        numbers, is_whole = phones(cell)
        if role == Role.CONTACT:
            named = NUMBER.sub(" ", cell) if numbers else cell
            found[-1].name = " ".join(re.sub(r"\(\s*\)", "", named.replace(REMOVED, "")).split()).strip(" ,;:/、")
        elif not (numbers and is_whole):
            remarks.append(Remark("bad_phone", cell))
        # Taiwan's and Britain's numbers begin with a 0, which a numeric cell drops.
        if re.fullmatch(r"9\d{8}|7\d{9}", cell):
            remarks.append(Remark("lost_zero", cell))
        found[-1].phones += [number for number in numbers if number not in found[-1].phones]
    return [contact for contact in found if contact.name or contact.phones], remarks


def phones(cell: str) -> tuple[list[str], bool]:
    """The numbers as written, and whether they account for all the digits."""
    if SHORTENED.search(cell):
        return [], False
    cell = re.sub(r"^(\d{7,})\.0+$", r"\1", cell)
    pieces = [piece for run in NUMBER.findall(cell) for piece in _split(run)]
    whole = [piece for piece in pieces if FEWEST_DIGITS <= _digits(re.split(r"[^\d ().+-]", piece)[0]) <= MOST_DIGITS]
    return whole, len(whole) == len(pieces) and REMOVED not in cell


def _split(run: str) -> list[str]:
    """A space may stand within a number or between two. The evenest cut that leaves two whole ones is taken."""
    count = _digits(re.split(r"[^\d ().+-]", run)[0])
    cuts = [
        (abs(count - 2 * before), gap.start())
        for gap in re.finditer(" ", run)
        if FEWEST_DIGITS < (before := _digits(run[: gap.start()])) < count - FEWEST_DIGITS
    ]
    if not cuts:
        return [run]
    cut = min(cuts)[1]
    return [*_split(run[:cut]), *_split(run[cut + 1 :])]


def _digits(text: str) -> int:
    return sum(letter.isdigit() for letter in text)
