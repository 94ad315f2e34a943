"""Whom a clause is about."""

import re
from dataclasses import dataclass
from typing import Literal

from companion.builtin.classifiers import classifiers
from companion.builtin.lexicon import Lexicon
from memory.understanding.people import Mention, mentions
from providers.text import words

__all__ = ["Mention", "Subject", "mentions", "subject_of", "with_subject"]


@dataclass(frozen=True)
class Subject:
    kind: Literal["self", "other", "pronoun", "outsider", "unsaid"]
    """An outsider is the companion, or someone whom she does not name."""
    mention: Mention | None = None


def subject_of(text: str, folded: str, lexicon: Lexicon, names: frozenset[str]) -> Subject:
    """`names` are those that she has introduced in this conversation, folded."""
    preamble = lexicon["preamble"].match(folded)
    opening = preamble.end() if preamble else 0
    if lexicon.has("calling", folded) or lexicon.has("treating_her", folded):
        return Subject("self")
    # The 他 of 他汀 is nobody.
    if lexicon.has("medicine_topic", folded) and not mentions(folded, lexicon) and not lexicon["pronoun"].match(folded):
        return Subject("unsaid")
    people = mentions(folded, lexicon)
    if described := _described(folded, opening, people, lexicon) or _placed(text, folded, opening, people, lexicon):
        return described
    for person in people:
        if lexicon.has("identifying", folded[: person.start]):
            return Subject("other", person)
    # 老大上小学那年我学骑车: a person inside the time phrase is not the subject.
    if lexicon["setting"].match(folded):
        return Subject("self")
    # 跟邻居他们去进香: she went too.
    if lexicon["accompanied"].match(folded, opening) and not lexicon.has("ailment", folded):
        return Subject("unsaid")
    me, you, pronoun = (lexicon[name].search(folded) for name in ("me", "you", "pronoun"))
    if lexicon.has("unnamed", folded):
        return Subject("outsider")
    if me and people and me.start() <= opening and lexicon["describing"].fullmatch(folded, me.end(), people[0].start):
        return Subject("other", people[0])
    candidates = [(person.start, Subject("other", person)) for person in people[:1]]
    if name := _leading_name(text, folded, opening, lexicon, names):
        candidates.append((name.start, Subject("other", name)))
    if pronoun:
        candidates.append((pronoun.start(), Subject("pronoun", Mention(pronoun.start(), *pronoun.span()))))
    if me and not (me.start() and lexicon.has("towards", folded[: me.start()]) and not people):
        candidates.append((me.start(), Subject("self")))
    if you and you.start() <= opening:
        candidates.append((you.start(), Subject("outsider")))
    stranger = lexicon["stranger"].search(folded)
    # In 我讨厌人家抽烟 the stranger is only what she minds.
    if (
        stranger
        and not lexicon.has("me", folded[stranger.end() :])
        and not (me and lexicon.has("liking", folded[me.end() : stranger.start()]))
    ):
        # 我们楼有个人: whatever comes before only says where the stranger is.
        candidates.append(
            (stranger.start() if lexicon.has("towards", folded[: stranger.start()]) else -1, Subject("outsider"))
        )
    for start, subject in sorted(candidates, key=lambda candidate: candidate[0]):
        if subject.mention and lexicon.has("together", folded[subject.mention.end :]) and me:
            return Subject("self")
        if not subject.mention or start <= opening or not lexicon.has("towards", folded[:start]):
            return subject
    return Subject("unsaid")


def with_subject(text: str, person: str, pronoun: Mention | None, lexicon: Lexicon) -> str:
    """The clause with the person in place of its pronoun, or in front when it has none."""
    if not pronoun or not pronoun.end:
        space = lexicon.phrases["space"]
        return person + space + (text[0].lower() + text[1:] if space else text)
    possessive = "'s" if text[pronoun.start : pronoun.end].lower() in ("his", "her", "their") else ""
    return text[: pronoun.start] + person + possessive + text[pronoun.end :]


def _described(folded: str, opening: int, people: list[Mention], lexicon: Lexicon) -> Subject | None:
    """The subject behind words that mention her: 陪我买菜的桂芬, or 我家 and a kin word that no list has."""
    if lexicon.language == "en":
        return None
    for start in dict.fromkeys((0, opening)):
        if relative := lexicon["relative_clause"].match(folded, start):
            at = relative.end()
            if person := next((person for person in people if person.name_start == at), None):
                return Subject("other", Mention(start, at, person.end))
            if name := lexicon["described_name"].match(folded, at):
                return Subject("other", Mention(start, at, name.end()))
            if lexicon["someone"].match(folded, at) or lexicon.has("in_company", relative[0]):
                return Subject("outsider")
        if not people and (member := lexicon["household"].match(folded, start)):
            return Subject("other", Mention(start, *member.span("member")))
    return None


def _placed(text: str, folded: str, opening: int, people: list[Mention], lexicon: Lexicon) -> Subject | None:
    """A bare name among words that say who that is: 对门那个秀莲, "old Bert down the road"."""
    for start in dict.fromkeys((0, opening)):
        found = lexicon["placing"].match(folded, start)
        if not found or any(person.start < found.end("name") for person in people):
            continue
        name, at = found["name"], found.start("name")
        if any(lexicon.has(kind, name) for kind in ("body", "ailment", "medicine", "me", "time")):
            continue
        if lexicon.language == "en":
            # A capital shows a name only where no sentence begins.
            is_odd = at or (name not in classifiers().ordinary_words and not lexicon.has("doing", name))
            if not (text[at].isupper() and is_odd) or lexicon.has("not_name", name):
                continue
        return Subject("other", Mention(start, *found.span("name")))
    return None


def _leading_name(text: str, folded: str, opening: int, lexicon: Lexicon, names: frozenset[str]) -> Mention | None:
    """A bare given name in the subject's place: 桂芳血压高, Carol's a librarian."""
    if lexicon.language == "en":
        # "My Jimmy" is someone of hers.
        own = re.compile(r"(?:[Mm]y|[Oo]ur) ([A-Z][a-z]+)$").match(text, opening)
        if own and not lexicon.has("not_name", own[1].lower()):
            return Mention(opening, *own.span(1))
        word = lexicon["given_name"].match(folded, opening)
        if not word or not text[opening].isupper():
            return None
        unusual = word[0] not in classifiers().ordinary_words and not any(
            lexicon.has(name, word[0]) for name in ("ailment", "medicine", "time", "doing")
        )
        named = word[0] in names or (unusual and lexicon["name_verb"].match(folded, word.end()))
        return Mention(opening, opening, word.end()) if named else None
    for start in dict.fromkeys((0, opening)):
        if known := next((name for name in sorted(names) if folded.startswith(name, start)), None):
            return Mention(start, start, start + len(known))
    tagged = {part.end for part in words(folded) if part.start == opening and part.tag.startswith("nr")}
    for end in (opening + 3, opening + 2):
        name = folded[opening:end]
        signs = (end in tagged, lexicon["given_name"].fullmatch(name), lexicon["name_verb"].match(folded, end))
        ordinary = any(lexicon.has(kind, name) for kind in ("body", "ailment", "medicine", "me", "time", "negation"))
        if (sum(map(bool, signs)) >= 2 or _has_a_life(folded, opening, end, lexicon)) and not ordinary:
            return Mention(opening, opening, end)
    return None


def _has_a_life(folded: str, start: int, end: int, lexicon: Lexicon) -> bool:
    """来顺在矿上干了三十年: what stands before such a predicate is a name, unless the dictionary knows better."""
    name = folded[start:end]
    if not lexicon["life_verb"].match(folded, end) or lexicon.has("no_name", name) or lexicon.has("past", name):
        return False
    known = [word for word in words(name) if len(word.text) > 1 and not word.tag.startswith(("nr", "x"))]
    if known and lexicon["career"].match(folded, end):
        return known[0].tag[0] not in "tdcrmfsp" and known[0].tag not in ("ns", "ad")
    # A name may be a word as well (建国, 秀丽), but not a verb, a time or a place.
    return not known or bool(lexicon["given_name"].fullmatch(name) and known[0].tag in ("n", "nz", "a"))
