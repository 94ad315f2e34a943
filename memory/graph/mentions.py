"""What some words propose for the graph. It reads no database."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from memory.graph import kinship, lexicon, things
from memory.graph.models import MAX_NAME, Entity, Theme
from memory.understanding import Person, Place, find_people, find_places
from providers.text import fold


@dataclass(frozen=True)
class Mention:
    kind: str
    word: str
    theme: str
    start: int = 0
    end: int = 0
    role: "Mention | None" = None
    """For a name: the relation that she gave with it."""
    key: str = ""

    @property
    def identity(self) -> tuple[str, str]:
        return self.kind, (self.key or fold(self.word))[:MAX_NAME]


def in_speech(text: str, *, in_passing: bool = False) -> list[Mention]:
    """People of hers, and named places. In passing talk, 孩子 and 医生 are anyone's unless she says "my"."""
    people = [_person(text, p) for p in find_people(text) if p.hers and not (in_passing and _is_anyone(p))]
    places = [
        Mention(Entity.Kind.PLACE, p.text, Theme.PLACES, p.start, p.end) for p in find_places(text) if _is_named(p)
    ]
    return [mention for mention in (*people, *places) if mention and len(mention.word) <= MAX_NAME]


def in_fact(text: str, category: str) -> Iterator[Mention]:
    """For a memory about herself."""
    return (thing(phrase, theme) for theme, phrase in things.find(text, category))


def thing(phrase: str, theme: str) -> Mention:
    return Mention(Entity.Kind.THING, phrase[:MAX_NAME], theme, key=things.key(phrase))


def _is_named(place: Place) -> bool:
    return not (place.vague or _matching("not_place", place.text).search(fold(place.text)))


def _is_mine(person: Person) -> bool:
    return bool(_matching("my", person.text).match(fold(person.text)))


def _is_anyone(person: Person) -> bool:
    close = person.group == "family" and person.role and not kinship.is_plural(kinship.key(person.relation))
    return not (person.name or close or _is_mine(person))


def _matching(name: str, text: str) -> re.Pattern[str]:
    return lexicon.pattern(lexicon.language_of(text), name)


def _person(text: str, person: Person) -> Mention | None:
    theme = Theme.FAMILY if person.group in ("family", "pet") else Theme.FRIENDS
    role = _role(text, person, theme) if person.relation else None
    if not person.name:
        # 她是护士 mentions no nurse of hers.
        being = _matching("being", text).search(fold(text), max(person.start - 12, 0), person.start)
        return None if being and not _is_mine(person) else role
    # 周师傅 is a name, and its title makes him nobody's master.
    given = role if role and person.relation not in person.name else None
    return Mention(Entity.Kind.NAME, person.name, theme, person.start, person.end, given)


def _role(text: str, person: Person, theme: str) -> Mention:
    word, key, language = person.relation, kinship.key(person.relation), lexicon.language_of(person.relation)
    at = text.find(word, person.start)
    if several := lexicon.pattern(language, "several").search(fold(text), max(at - 12, 0), at):
        # With two daughters, "my daughter" is no longer the one whose name we know.
        word = text[several.start() : at] + word
        key = "几" + key if language == "zh" else "several " + kinship.key(person.relation.removesuffix("s"))
    return Mention(Entity.Kind.ROLE, word[:MAX_NAME], theme, person.start, person.end, key=key)
