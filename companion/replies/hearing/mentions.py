"""The person and the thing that she has just named, as the companion would name them to her."""

from dataclasses import dataclass

from companion.replies.builtin import echoes
from companion.replies.call import Call
from companion.replies.lexicon import Line
from memory.understanding import Person, find_people
from providers.text import fold, words

_KIND_OF_ROLE = {
    role: kind
    for kind, roles in {
        "elder": "father mother grandfather grandmother uncle aunt parent-in-law",
        "mentor": "teacher",
        "spouse": "spouse",
        "sibling": "brother sister cousin",
        "child": "son daughter",
        "grandchild": "grandson granddaughter grandchild great-grandchild",
        "friend": "friend colleague classmate comrade neighbour",
    }.items()
    for role in roles.split()
}


@dataclass(frozen=True)
class Mention:
    words: str
    kind: str
    is_new: bool
    """She has not named it before in this call."""


def person(call: Call) -> Mention | None:
    """One of her own people, and only one person: the phrases are all in the singular."""
    line = call.line
    if not echoes.can_say_back(line, call.language):
        return None
    for found in find_people(line.original):
        kind = _KIND_OF_ROLE.get(found.role) or ("friend" if _is_name(line, found) else "")
        is_spoken_of = not line.lexicon.finds("mentions.calling", line.folded[: found.start])
        if (
            kind
            and found.hers
            and is_spoken_of
            and not line.lexicon.finds("mentions.several", line.folded[found.start : found.end + 1])
        ):
            word = (found.relation or found.name).lower()
            is_new = not any(word in other.original.lower() for other in call.earlier)
            return Mention(_called(call, found), kind, is_new)
    return None


def thing(call: Call) -> Mention | None:
    """The last that she names and does not deny, since a sentence ends on what is new in it."""
    line = call.line
    if not echoes.can_say_back(line, call.language):
        return None
    found = [
        (match.end(), -match.start(), kind)
        for kind, pattern in line.lexicon.tables["things"].items()
        for match in pattern.finditer(line.folded)
        if not _is_denied(line, match.start())
    ]
    if not found:
        return None
    end, start, kind = max(found)
    is_new = not any(line.folded[-start:end] in other.folded for other in call.earlier)
    return Mention(echoes.turned(line, call.language, -start, end), kind, is_new)


def _called(call: Call, found: Person) -> str:
    if found.name:
        return found.name
    if not call.line.lexicon["mentions.needs_your"].fullmatch(fold(found.relation)):
        return found.relation
    return call.phrases.lines["your"][0].format(relation=found.relation)


def _is_name(line: Line, found: Person) -> bool:
    """The 小毕 of 国小毕业 is nobody."""
    edges = {word.start for word in words(line.original)}
    return bool(found.name) and not found.relation and (not line.lexicon.chinese or found.start in edges)


def _is_denied(line: Line, position: int) -> bool:
    clause = next(clause for clause in reversed(line.clauses) if clause.start <= position)
    return line.lexicon.finds("mentions.denied", clause.text)
