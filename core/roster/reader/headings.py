"""What a column holds, by its heading."""

import re
from functools import lru_cache

from core.roster.reader import lexicon
from core.roster.reader.shapes import Role

LONGEST = 50
BRACKETED = re.compile(r"[(\[（【].*?[)\]）】]")
NOT_A_LETTER = re.compile(r"[\W\d_]+")
FIGURES = re.compile(r"[\W年月日]*\d[\d\W年月日]*")
OF_A_CONTACT = (Role.CONTACT, Role.RELATION, Role.PHONE)


@lru_cache(maxsize=4096)
def role_of(heading: str) -> Role | None:
    for key in _keys(heading):
        for role, pattern in lexicon.section("headings").items():
            if pattern.fullmatch(key):
                # "Phone 2" is a heading. "Room 2" and 3楼 are values.
                if role in (Role.WARD, Role.ROOM) and re.search(r"\d", BRACKETED.sub("", heading)):
                    return None
                # 姓名(家属) is not hers.
                of_another = role == Role.NAME and Role.CONTACT in map(role_of, _asides(heading))
                return Role.CONTACT if of_another else Role(role)
    return None


@lru_cache(maxsize=4096)
def is_id(heading: str) -> bool:
    pattern = lexicon.section("patterns")["id"]
    return any(pattern.fullmatch(key) for key in _keys(heading)[:1]) and role_of(heading) is None


def count_known(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell and (role_of(cell) or is_id(cell)))


def is_heading_row(cells: list[str], *, below_another: bool = False) -> bool:
    """A resident's row may hold a word such as 家属 or "Resident". Once a table has begun, most cells must be known."""
    filled = [cell for cell in cells if cell]
    figures = sum(FIGURES.fullmatch(cell) is not None for cell in filled)
    if figures * 4 > len(filled):
        return False
    known, has_name = count_known(filled), any(role_of(cell) in (Role.NAME, Role.SURNAME) for cell in filled)
    if known * 2 > len(filled):
        return has_name or (known > 1 and not below_another)
    return has_name and not below_another and (known > 1 or not figures)


def roles(labels: list[str]) -> list[Role]:
    """Of two columns of names, the later is the contact's. Of two dates of birth, the first is hers."""
    found: list[Role] = []
    for label in labels:
        role = role_of(label) or Role.UNUSED
        if role in (Role.NAME, Role.SURNAME, Role.BIRTH) and role in found:
            near = labels[max(len(found) - 1, 0) : len(found) + 3]
            is_contact = role == Role.NAME and label in labels[: len(found)] and {*map(role_of, near)} & {*OF_A_CONTACT}
            role = Role.CONTACT if is_contact else Role.UNUSED
        found.append(role)
    return found


def _asides(heading: str) -> list[str]:
    return [aside[1:-1] for aside in BRACKETED.findall(heading)]


def _keys(heading: str) -> list[str]:
    """The whole heading, then each language of one such as "姓名 Name"."""
    if len(heading) > LONGEST or FIGURES.fullmatch(heading) or re.search(r"\d{3}|▒", BRACKETED.sub("", heading)):
        return []
    key = NOT_A_LETTER.sub("", BRACKETED.sub("", lexicon.plain(heading)))
    halves = re.findall(r"[a-z]+|[^a-z]+", key)
    return [key, *halves] if len(halves) == 2 else [key]
