"""Whom a clause is about."""

from dataclasses import dataclass
from typing import Literal

from companion.builtin.classifiers import classifiers
from companion.builtin.lexicon import Lexicon
from providers.text import words


@dataclass(frozen=True)
class Mention:
    """Someone other than her. `start` includes a possessive (我女儿), and `name_start` does not."""

    start: int
    name_start: int
    end: int


@dataclass(frozen=True)
class Subject:
    kind: Literal["self", "other", "pronoun", "listener", "unsaid"]
    mention: Mention | None = None


def mentions(folded: str, lexicon: Lexicon) -> list[Mention]:
    masked = lexicon["not_person"].sub(lambda found: "#" * len(found[0]), folded)
    return [Mention(found.start(), found.start("who"), found.end()) for found in lexicon["person"].finditer(masked)]


def subject_of(text: str, folded: str, lexicon: Lexicon, names: frozenset[str]) -> Subject:
    """`names` are those that she has introduced in this conversation, folded."""
    preamble = lexicon["preamble"].match(folded)
    opening = preamble.end() if preamble else 0
    people = mentions(folded, lexicon)
    for person in people:
        if lexicon.has("identifying", folded[: person.start]):
            return Subject("other", person)
    me, you, pronoun = (lexicon[name].search(folded) for name in ("me", "you", "pronoun"))
    candidates = [(person.start, Subject("other", person)) for person in people[:1]]
    if name := _leading_name(text, folded, opening, lexicon, names):
        candidates.append((name.start, Subject("other", name)))
    if pronoun:
        candidates.append((pronoun.start(), Subject("pronoun", Mention(pronoun.start(), *pronoun.span()))))
    if me:
        candidates.append((me.start(), Subject("self")))
    if you and you.start() <= opening:
        candidates.append((you.start(), Subject("listener")))
    for start, subject in sorted(candidates, key=lambda candidate: candidate[0]):
        if subject.mention and lexicon.has("together", folded[subject.mention.end :]) and me:
            return Subject("self")
        if not subject.mention or start <= opening or not lexicon.has("towards", folded[:start]):
            return subject
    return Subject("unsaid")


def _leading_name(text: str, folded: str, opening: int, lexicon: Lexicon, names: frozenset[str]) -> Mention | None:
    """A bare given name in the subject's place: 桂芳血压高, Carol's a librarian."""
    if lexicon.language == "en":
        word = lexicon["given_name"].match(folded, opening)
        if not word or not text[opening].isupper():
            return None
        unusual = word[0] not in classifiers().ordinary_words and not any(
            lexicon.has(name, word[0]) for name in ("ailment", "medicine", "time")
        )
        named = word[0] in names or (unusual and lexicon["name_verb"].match(folded, word.end()))
        return Mention(opening, opening, word.end()) if named else None
    for start in dict.fromkeys((0, opening)):
        if known := next((name for name in sorted(names) if folded.startswith(name, start)), None):
            return Mention(start, start, start + len(known))
    for part in words(folded):
        if part.start == opening and part.tag.startswith("nr") and lexicon["given_name"].fullmatch(part.text):
            return Mention(opening, opening, part.end)
    return None
