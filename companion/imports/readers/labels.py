"""What can be a speaker's name, and which spellings are one speaker."""

import re
import unicodedata
from functools import lru_cache

from companion.imports.lines import Line
from companion.imports.readers import lexicon, times
from providers.text import fold

LONGEST = 48
_PUNCTUATED = re.compile(r"[，。！？；、“”「」『』《》…!?;\"：:|]")
_IN_BRACKETS = re.compile(r" ?[(（]([^()（）]*)[)）]$")
_HAN = re.compile(r"[\u3400-\u9fff]")


@lru_cache(4096)
def tidy(label: str) -> str:
    label = " ".join(label.strip(" *_").split())
    if len(label) > 2 and label[0] in "[【<" and label[-1] in "]】>":
        label = label[1:-1].strip()
    found = _IN_BRACKETS.search(label)
    if found and found.start() and lexicon.is_a("aside", found[1]):
        label = label[: found.start()]
    if (cut_in := lexicon.pattern("cutting_in").search(label)) and cut_in.start():
        label = label[: cut_in.start()]
    # 问1 and 问2 are one speaker; 说话人1 and 说话人2 are not.
    return re.sub(r"(?i)^(问题?|問題?|答|Q|A|question|answer) ?\d+$", r"\1", label)


@lru_cache(4096)
def is_role(label: str) -> bool:
    return any(lexicon.is_a(name, label) for name in ("numbered", "asker", "teller"))


@lru_cache(4096)
def is_someone(label: str) -> bool:
    """A description in place of a name: 林秀英的大女儿, Unidentified male."""
    return len(label) <= LONGEST and lexicon.is_a("someone", _IN_BRACKETS.sub("", label))


@lru_cache(4096)
def is_possible(label: str) -> bool:
    """It will do as a name if it recurs."""
    name = _IN_BRACKETS.sub("", label)
    if is_role(name) or is_someone(name):
        return True
    fits = 0 < len(name) <= LONGEST and len(name.split()) <= 5 and len(_HAN.findall(name)) <= 12
    is_number = not any(letter.isalpha() for letter in name) or times.opens_with_date(name)
    return fits and not (is_number or _PUNCTUATED.search(name) or lexicon.has("sentence", name))


@lru_cache(4096)
def is_name(label: str) -> bool:
    """It will do even if it comes only once."""
    name = _IN_BRACKETS.sub("", label)
    capitalised = len(name.split()) <= 4 and not any(word[0].islower() for word in name.split()[1:])
    return is_role(name) or is_someone(name) or (is_possible(label) and capitalised and len(_HAN.findall(name)) <= 5)


def unify(lines: list[Line]) -> None:
    """Speaker 1 is SPEAKER1, and 林秀英（以下简称林） is 林."""
    first: dict[str, str] = {}
    names = {}
    for label in dict.fromkeys(line.label for line in lines):
        bracketed = _IN_BRACKETS.search(label)
        if bracketed and (short := lexicon.pattern("short_name").fullmatch(bracketed[1])):
            first[key(next(filter(None, short.groups())))] = first.setdefault(key(label), label[: bracketed.start()])
        names[label] = first.setdefault(key(label), label)
    for line in lines:
        line.label = names[line.label]


def key(label: str) -> str:
    return fold("".join(unicodedata.normalize("NFKC", label).casefold().split()))
