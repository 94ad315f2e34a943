"""Smaller questions about her words: whether they say yes, ask for secrecy, or accuse someone."""

import re

from companion.safety.detection.detector import Finding
from companion.safety.detection.lexicon import plain, tongues_of
from companion.safety.detection.reading import Reading, read
from providers.text import fold

_FAMILY = ("daughter", "son", "spouse", "in_law", "grandchild", "relative", "carer")

_SECOND_CLAUSE = re.compile(r"[，,。.！!？?；;]\s*\w")


def says(text: str, what: str) -> bool:
    """`what` names a pattern under [scope]."""
    return any(reading.lexicon.scope[what].search(reading.text) for reading in _readings(text))


def answer_in(text: str) -> bool | None:
    """Her answer to a question that was put so that yes means trouble. None if it is neither."""
    if says(text, "yes") or re.fullmatch(r"\W*(?:[嗯恩]+|m+hm|uh.huh)\W*", fold(text)):
        return True
    return False if says(text, "no") else None


def mentions(text: str, kind: str) -> bool:
    return any(hit.cue.kind == kind and not hit.cue.adds for reading in _readings(text) for hit in reading.hits)


def wants_secrecy(text: str, finding: Finding) -> bool:
    """In a scam, it is the caller who wants it."""
    return finding.kind != "scam" and says(text, "secret")


def only_wants_secrecy(text: str, finding: Finding) -> bool:
    """She names it as a matter that is over, and says nothing new of it."""
    is_over = finding.kind in ("fall", "medical") and says(text, "matter") and not says(text, "anew")
    return is_over and wants_secrecy(text, finding) and not _SECOND_CLAUSE.search(text)


def accuses(text: str, relation: str, name: str) -> bool:
    """Whoever is named up to the end of the complaint may be its subject. If no one is, anyone close to her may."""
    for reading in _readings(text):
        ends = [hit.end for hit in reading.hits if hit.cue.kind == "abuse" and not hit.cue.adds]
        if not ends:
            ends = [len(reading.text)]
        complaint = reading.lexicon.scope["secret"].sub("", reading.text[: max(ends)])
        named = {who for who, pattern in reading.lexicon.people.items() if pattern.search(complaint)}
        named = named or {who for who, pattern in reading.lexicon.people.items() if pattern.search(reading.text)}
        known_as = plain(name, reading.lexicon.tongue).text
        if relation in (named or _FAMILY) or (len(known_as) > 1 and known_as in complaint):
            return True
    return False


def _readings(text: str) -> list[Reading]:
    return [read(text, tongue) for tongue in tongues_of(text)]
