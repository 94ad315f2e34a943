"""The people whom she mentions: by relation, by name, or by both, as in 我女儿小芳."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from memory.understanding.lexicon import Lexicon, lexicon_for
from memory.understanding.types import Group, Person, context_of
from providers.text import fold, is_one_word, words

Range = tuple[int, int]
_CAPITALISED = re.compile(r"[A-Z][a-z]+(?:[ -][A-Z][a-z]+)?\b")
_LOOK_BACK = 30


@dataclass(frozen=True)
class Mention:
    """Someone other than her. `start` includes a possessive (我女儿), and `name_start` does not."""

    start: int
    name_start: int
    end: int


def mentions(folded: str, lexicon: Lexicon) -> list[Mention]:
    masked = lexicon["not_person"].sub(lambda found: "#" * len(found[0]), folded)
    return [Mention(found.start(), found.start("who"), found.end()) for found in lexicon["person"].finditer(masked)]


def find_people(text: str) -> list[Person]:
    lexicon, folded = lexicon_for(text), fold(text)
    people: list[Person] = []
    for mention in _all_mentions(folded, lexicon):
        # 在小学当老师 names a trade, and nobody new.
        trade = lexicon["working_as"].search(folded, max(mention.start - _LOOK_BACK, 0), mention.start)
        if not trade and (not people or mention.name_start >= people[-1].end):
            people.append(_person(text, folded, mention, lexicon))
    for start, end in _bare_names(text, folded, lexicon):
        if not any(person.start < end and start < person.end for person in people):
            name = text[start:end]
            people.append(Person(start, end, name, "", "", "other", name, context_of(text, start, end)))
    return sorted(people, key=lambda person: person.start)


def role_of(relation: str) -> tuple[str, Group]:
    """What her word for someone means. A chain (女儿的婆婆) has no role, only a group."""
    lexicon, folded = lexicon_for(relation), fold(relation)
    for label, pattern in lexicon.table("roles").items():
        if pattern.fullmatch(folded) or pattern.fullmatch(lexicon["rank"].sub("", folded)):
            group, role = label.split("/")
            return role, cast(Group, group)
    return "", "family" if lexicon.has("kin", folded) and not lexicon.has("acquaintance", folded) else "other"


def _all_mentions(folded: str, lexicon: Lexicon) -> list[Mention]:
    found = mentions(folded, lexicon)
    found += [Mention(each.start(), *each.span("who")) for each in lexicon["official"].finditer(folded)]
    return sorted(found, key=lambda mention: (mention.start, -mention.end))


def _person(text: str, folded: str, mention: Mention, lexicon: Lexicon) -> Person:
    start, end = mention.start, mention.end
    relation_end, name = end, None
    for at in range(mention.name_start, end):
        # 老周, or 同事老周; but the 小孙 of 小孙子 is no name.
        named = any(lexicon[kind].fullmatch(folded, at, end) for kind in ("named", "titled"))
        if named and not lexicon["kin"].fullmatch(folded, at, end):
            relation_end, name = at, (at, end)
            break
    relation = text[mention.name_start : relation_end].rstrip("的 ")
    if relation:
        name = name or _name_after(text, folded, end, lexicon) or _name_before(text, folded, start, lexicon)
    elif name and (titled := lexicon["official_title"].search(folded, *name)):
        relation = text[slice(*titled.span())]
    owner = lexicon["anothers"].search(folded, max(start - _LOOK_BACK, 0), mention.name_start)
    role, group = role_of(relation) if relation else ("", "other")
    if name:
        start, end = min(start, name[0]), max(end, name[1])
    called = text[slice(*name)] if name else ""
    return Person(start, end, text[start:end], relation, role, group, called, context_of(text, start, end), not owner)


def _name_after(text: str, folded: str, at: int, lexicon: Lexicon) -> Range | None:
    called = lexicon["is_called"].match(folded, at)
    if lexicon.language == "en":
        joined = called or lexicon["apposed"].match(folded, at)
        if joined and (titled := lexicon["named"].match(folded, joined.end())):
            return titled.span()
        name = joined and _CAPITALISED.match(text, joined.end())
        return name.span() if name and not lexicon.has("not_name", fold(name[0])) else None
    if called and (given := lexicon["called_name"].match(folded, called.end())):
        return given.span()
    return next((span for span in _names_at(folded, at, lexicon)), None)


def _name_before(text: str, folded: str, start: int, lexicon: Lexicon) -> Range | None:
    """小芳是我女儿; Susan, my daughter."""
    found = lexicon["name_first"].search(folded, max(start - _LOOK_BACK, 0), start)
    if not found or not lexicon["me"].match(folded, start):
        return None
    if lexicon.language == "en":
        proper = _CAPITALISED.fullmatch(text, *found.span("name")) and not lexicon.has("not_name", found["name"])
        return found.span("name") if proper else None
    starts = range(found.start("name"), found.end("name") - 1)
    return next(
        (span for at in starts for span in _names_at(folded, at, lexicon) if span[1] == found.end("name")), None
    )


def _names_at(folded: str, at: int, lexicon: Lexicon) -> Iterator[Range]:
    """What has the shape of a name, and is no ordinary word nor the start of one."""
    if named := lexicon["named"].match(folded, at):
        yield named.span()
    rest = words(folded[at : at + 10])
    for length in (3, 2):
        name, within = folded[at : at + length], [word for word in rest if word.start < length]
        if len(name) < length or lexicon.has("not_name", name):
            continue
        # A name may be a word as well (建国, 秀丽), but not a verb, a time or a place.
        known = [word for word in within if len(word.text) > 1 and not word.tag.startswith(("nr", "x"))]
        if lexicon["pet_name"].fullmatch(name) and all(
            word.end <= length and (word.tag[0] in "nz" or name[0] == name[1]) for word in known
        ):
            yield at, at + length
        elif lexicon["given_name"].fullmatch(name) and within[-1].end == length:
            common = lexicon["name_start"].match(name)
            if (common and length == 2) or (not known and (common or within[0].tag.startswith("nr"))):
                yield at, at + length


def _bare_names(text: str, folded: str, lexicon: Lexicon) -> Iterator[Range]:
    """A name with no relation beside it counts only where a person would stand."""
    for place in lexicon["name_place"].finditer(folded):
        at = place.end()
        if lexicon.language == "en":
            name = _CAPITALISED.match(text, at)
            if (
                name
                and not lexicon.has("not_name", fold(name[0]))
                and (place["object"] or _acts(folded, name.end(), lexicon))
            ):
                yield name.span()
        elif lexicon["name_start"].match(folded, at):
            span = next(_names_at(folded, at, lexicon), None)
            if span and (not _may_be_a_thing(folded[slice(*span)], lexicon) or _acts(folded, span[1], lexicon)):
                yield span


def _may_be_a_thing(name: str, lexicon: Lexicon) -> bool:
    """郁金香 and 钱花 have a name's shape. The dictionary tags many such words as names, so its tag is no guide."""
    if lexicon["word_or_name"].fullmatch(name):
        return True
    if lexicon["pet_name"].fullmatch(name) or lexicon["named"].fullmatch(name):
        return False
    ambiguous = len(name) == 2 or is_one_word(name)
    return ambiguous and lexicon["thing_ending"].search(name) is not None


def _acts(folded: str, at: int, lexicon: Lexicon) -> bool:
    return lexicon["human_verb"].match(folded, at) is not None
