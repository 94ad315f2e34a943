"""Which parts of a note are about her, and not about its writer, a roommate or the news."""

import re
from collections.abc import Iterator

from core.models import Elder
from memory.graph import lexicon, things
from memory.graph.aliases import whole_word
from memory.understanding import find_people
from providers.text import fold

Range = tuple[int, int]


def pattern(name: str, text: str) -> re.Pattern[str]:
    return lexicon.pattern(lexicon.language_of(text), name, "memory.observations")


def clauses_about(text: str, elder: Elder) -> Iterator[Range]:
    """A note is about her until it names someone else, and stays so until it names her again."""
    about_her = True
    for start, end in things.clauses(text):
        about_her = _subject_is_her(text[start:end], elder, about_her)
        if about_her:
            yield start, end


def without_her(clause: str, elder: Elder) -> str:
    """Her own memories have no subject either, so that the two can be compared."""
    opening = next((end for start, end in _names_for_her(fold(clause), elder) if start == 0), 0)
    return clause[opening:] if lexicon.language_of(clause) == "zh" else clause


def _subject_is_her(clause: str, elder: Elder, before: bool) -> bool:
    folded = fold(clause)
    if pattern("hearsay", clause).search(folded):
        return False
    hers = _names_for_her(folded, elder)
    people = [(person.start, person.end) for person in find_people(clause)]
    people += [found.span() for name in ("others", "writer") for found in pattern(name, clause).finditer(folded)]
    others = [
        (start, end) for start, end in people if not any(since <= start and end <= until for since, until in hers)
    ]
    pronouns = [found.span() for found in pattern("her", clause).finditer(folded)]
    # 她女儿 and 王奶奶 hold a word for her, and are someone else.
    hers, pronouns = (
        [
            (a, b)
            for a, b in spans
            if not any((start <= b and a < end) or folded[b:start] in ("的", "'s ") for start, end in others)
        ]
        for spans in (hers, pronouns)
    )
    if any(pattern("joint", clause).search(folded[:start]) for start, _end in (*hers, *pronouns)):
        return True
    subjects = [(start, True) for start, _end in hers] + [(start, before) for start, _end in pronouns]
    subjects += [(start, False) for start, _end in others if not pattern("joint", clause).search(folded[:start])]
    return min(subjects)[1] if subjects else before


def _names_for_her(folded: str, elder: Elder) -> list[Range]:
    address = fold(elder.address)
    names = {fold(elder.name), address, *fold(elder.name).split()[:1]}
    if lexicon.language_of(elder.name) == "zh" and len(elder.name) == 3:
        names.add(fold(elder.name[1:]))
    # Her form of address may tell that "Dad" is not she.
    sexes = [sex for sex in ("woman", "man") if pattern(sex, address).search(address)] or ["woman", "man"]
    kin = "|".join(pattern(sex, folded).pattern for sex in sexes)
    titled = f"(?:{pattern('my', folded).pattern}|{re.escape(fold(elder.name[:1]))})?(?:{kin})"
    named = [whole_word(name) for name in sorted(filter(None, names), key=len, reverse=True)]
    return [found.span() for found in re.finditer("|".join([*named, titled]), folded)]
