"""Finds account, card and ID numbers, passwords and codes, however they were written down.

A long number is a secret by its shape. A short one is a secret only near a cue such as 密码 or "PIN".
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from companion.extraction.proposals import HIDDEN
from companion.grounding.lexicon import any_of, entries
from companion.grounding.tokens import plain
from providers.text import HAN, is_chinese

Range = tuple[int, int]

CUE_REACH = 40
"""Characters between a cue and the number that it announces; twice as many in English."""
TRAILING_CUE_REACH = 16
CONTEXT = 200
SHORTEST_CUED, SHORTEST_UNCUED, SHORTEST_CARD = 3, 6, 15


def _listed(name: str) -> str:
    return any_of(entries("secrets", name))


_DIGIT = rf"(?:[0-9{HIDDEN}]|{_listed('digits')}|{_listed('tens')})"
_GAP = rf"(?:[\s,、.。·…~–—-]|{_listed('pauses')}){{1,6}}"
DIGIT = re.compile(_DIGIT)
GROUP = re.compile(rf"{_DIGIT}+")
# 六个八 is a way to say 888888. A mainland ID may end in X.
# Atomic groups, since possessive ones match wrongly before Python 3.11.5.
NUMBER = re.compile(rf"{_DIGIT}(?>(?:(?:{_GAP}|个)?{_DIGIT})*)(?: ?x(?![a-z]))?")
TENS = re.compile(_listed("tens"))
UNIT = re.compile(rf" ?(?:%|{_listed('units')})")
MEASURE = re.compile(rf"(?:[$¥£€]|{_listed('measures')})(?:[ 是有了在到:]|is|was|of|in|about){{0,5}}$")
PASSWORD_CUE = re.compile(_listed("password_cues"))
CUE = re.compile(f"{_listed('password_cues')}|{_listed('number_cues')}")
COPULA = re.compile(rf"(?:{_listed('copulas')}|:)[\s,.。:…\"'“「]*$")
LATIN = re.compile(r"(?:[a-z][ -]){2,40}[a-z](?![a-z'])|[a-z0-9](?>(?:[a-z0-9@#$%&*_+]|[!.'-](?=[a-z0-9]))*)")
LETTERS_BEFORE = re.compile(r"(?<![a-z'])(?:[a-z][ -]?){1,2}$")
YEAR = r"(?:19|20)\d\d"
CALENDAR = re.compile(
    rf"{YEAR}(?:\D+(?:{YEAR}|\d\d))*|{YEAR}[-. ]?(?:0?[1-9]|1[0-2])[-. ]?(?:[0-2]?\d|3[01])(?: \d\d?)?"
    rf"|\d\d?[-.]\d\d?[-.](?:{YEAR}|\d\d)|\d\d?,? {YEAR}|(?:(?:一九|二[零〇])\w\w\W*)+"
)
AMOUNT = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+\.\d\d?")
DOSE_OR_DECADE = re.compile(rf"[\d.-]+(?:s|st|nd|rd|th|{_listed('units')})")
COUNTING = "一二三四五六七八九十 onetwothreefourfivesixseveneightnineten"


def find_secrets(text: str, before: str = "") -> list[Range]:
    """Sorted, separate ranges of `text`. `before` is the previous turn, masked or not, which may hold the cue."""
    lead = before[-CONTEXT:] + "," if before else ""
    whole = plain(lead) + plain(text)
    cues = _Cues(whole)
    ranges: list[Range] = []
    for start, end in sorted([*_numbers(whole, cues), *_passwords(whole, cues)]):
        start, end = max(start - len(lead), 0), end - len(lead)
        if end <= 0 or not text[start:end].strip(HIDDEN):
            continue
        if ranges and start <= ranges[-1][1] + 1 and not text[ranges[-1][1] : start].strip():
            ranges[-1] = (ranges[-1][0], max(end, ranges[-1][1]))
        else:
            ranges.append((start, end))
    return ranges


class _Cues:
    def __init__(self, text: str) -> None:
        self.text = text
        self.chinese = is_chinese(text)
        self.reach = CUE_REACH if self.chinese else 2 * CUE_REACH
        self.ends = [cue.end() for cue in CUE.finditer(text)]
        self.password_ends = [cue.end() for cue in PASSWORD_CUE.finditer(text)]

    def since(self, start: int, *, password: bool = False) -> str | None:
        """What was said between the last cue and `start`, if that cue is near."""
        ends = self.password_ends if password else self.ends
        index = bisect_right(ends, start)
        return self.text[ends[index - 1] : start] if index and start - ends[index - 1] <= self.reach else None

    def follows(self, end: int) -> bool:
        return bool(CUE.search(self.text, end, end + TRAILING_CUE_REACH * self.reach // CUE_REACH))


def _numbers(text: str, cues: _Cues) -> Iterator[Range]:
    for match in NUMBER.finditer(text):
        start, end = match.span()
        groups = list(GROUP.finditer(text, start, end))
        begins_a_word = HAN.match(text, end) and re.fullmatch(r"\d*[一二两三四五十]", groups[-1][0])
        if (begins_a_word and not _is_spelt_out(groups)) or (
            UNIT.match(text, end) and _size(groups[-1][0]) < SHORTEST_CARD
        ):
            # The next word claims only what stands next to it: 904417，三个月没改 and 904417一直没改.
            last = groups.pop()
            if mixed := re.fullmatch(r"(\d{4,})[^\d十]", last[0]):
                end = last.start() + mixed.end(1)
            elif groups:
                end = groups[-1].end()
            elif _size(last[0]) < SHORTEST_UNCUED or cues.since(start) not in entries("secrets", "copulas"):
                continue
        if _is_secret(text, start, end, cues):
            letters = LETTERS_BEFORE.search(text, max(start - 4, 0), start)
            is_prefix = letters and (cues.chinese or text[start - 1] != " " or len(letters[0]) == 2)
            yield (letters.start() if letters and is_prefix else start), end


def _is_spelt_out(groups: list[re.Match[str]]) -> bool:
    return len(groups) > 1 and len(groups[-2][0]) == 1


def _size(number: str) -> int:
    return len(DIGIT.findall(number))


def _is_secret(text: str, start: int, end: int, cues: _Cues) -> bool:
    number = text[start:end]
    size = _size(number)
    if size < SHORTEST_CARD and (MEASURE.search(text, max(start - 24, 0), start) or AMOUNT.fullmatch(number)):
        return cues.since(start, password=True) is not None and bool(AMOUNT.fullmatch(number)) and size >= 6
    between = cues.since(start)
    announced = between is not None and (len(between.strip(" ,:")) <= 1 or bool(COPULA.search(between)))
    if announced and (
        size >= SHORTEST_CUED or (size == 2 and ("个" in number or (number.isascii() and " " in number)))
    ):
        return True
    if CALENDAR.fullmatch(number) or TENS.search(number):
        named = re.compile(rf"\W*(?:这|就|that)?\W?{_listed('copulas')}").match(text, end)
        return size >= SHORTEST_CUED and (bool(named and cues.follows(end)) or (between is not None and size > 4))
    if between is not None or cues.follows(end):
        return size > SHORTEST_CUED or HIDDEN in number
    return size >= SHORTEST_UNCUED and not _is_a_list(number)


def _is_a_list(number: str) -> bool:
    """Counting aloud, a stutter, or a few small numbers in a row."""
    groups = GROUP.findall(number)
    if "".join(groups) in COUNTING or (not number.isascii() and len(set(DIGIT.findall(number))) <= 2):
        return HIDDEN not in number
    sizes = [_size(group) for group in groups]
    return len(groups) > 1 and 1 < max(sizes) <= 3 and sum(sizes) < 9


def _passwords(text: str, cues: _Cues) -> Iterator[Range]:
    taken = -2
    for match in LATIN.finditer(text):
        word = match[0]
        digits, letters = sum(map(str.isdigit, word)), sum(map(str.isalpha, word))
        between = cues.since(match.start(), password=True)
        if not letters and not re.search(r"[@#&*_+]", word):
            continue
        if DOSE_OR_DECADE.fullmatch(word) or word in entries("secrets", "not_passwords") or CUE.fullmatch(word):
            continue
        if digits:
            secret = len(word) >= 4 if between is not None else digits >= 4 and digits + letters >= 7
        elif between is None:
            secret = False
        elif cues.chinese or " " in word:
            secret = letters >= 2 or match.start() <= taken + 1
        else:
            secret = _names_a_word(text, match.start(), between)
        if secret:
            # Digits may be spoken apart from the letters: "sunflower forty two".
            tail = NUMBER.match(text, match.end() + text.startswith(" ", match.end()))
            taken = tail.end() if tail and not UNIT.match(text, tail.end()) else match.end()
            yield match.start(), taken


def _names_a_word(text: str, start: int, between: str) -> bool:
    """Only a password can be a plain word: "the code was broken" names none."""
    cue_end = start - len(between)
    return text.endswith(("word", "phrase"), 0, cue_end) and len(between) <= 30 and bool(COPULA.search(between))
