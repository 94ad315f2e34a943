"""What a memory's words claim, clause by clause: of whom, about what, how much, and whether it still holds."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple

from memory.reconciling import terms
from memory.reconciling.lexicon import Lexicon, lexicon_for
from memory.reconciling.terms import Terms
from memory.times import find_times
from memory.times.numbers import ENGLISH, value
from memory.understanding import lexicon as understanding
from memory.understanding.people import mentions
from providers.recent import recent
from providers.text import fold, words

LIFELONG = frozenset({"name", "surname", "zodiac", "origin", "born", "birthday", "tie"})
"""Slots whose value cannot change, so that a second value is a contradiction."""
_ANY_DAY = datetime(2020, 6, 15, tzinfo=UTC)


class Person(NamedTuple):
    word: str
    which: str = ""
    """大, youngest."""


Who = frozenset[Person]
"""Her words for one person: 女儿, 小芳. Empty for herself."""


@dataclass(frozen=True)
class Clause:
    place: int
    original: str
    text: str
    """Folded, with synonyms merged."""
    who: Who
    others: Who
    terms: Terms
    focus: Terms
    """In a run of speech with no pauses, those of the stretch that says what has ended."""
    denied: Terms
    """Those that its denial governs: the 糖 of 喝咖啡不加糖了."""
    topic: Terms
    """The one of which that is said, if it comes first: the 日记 of 日记就停掉了."""
    verbs: frozenset[str]
    quantities: Mapping[str, frozenset[str]]
    slots: Mapping[str, str]
    negated: bool
    ended: bool
    past: bool


@dataclass(frozen=True)
class Claim:
    text: str
    lexicon: Lexicon
    clauses: tuple[Clause, ...]

    def has(self, cue: str) -> bool:
        return self.lexicon.has(cue, self.text)

    @cached_property
    def terms(self) -> Terms:
        return {term: weight for clause in self.clauses for term, weight in clause.terms.items()}

    @cached_property
    def people(self) -> Who:
        return frozenset(person for clause in self.clauses for person in clause.who | clause.others)

    @cached_property
    def quantities(self) -> Mapping[str, frozenset[str]]:
        """Those that it affirms."""
        found: dict[str, frozenset[str]] = {}
        for clause in self.clauses:
            for kind, values in clause.quantities.items() if not clause.negated else ():
                found[kind] = found.get(kind, frozenset()) | values
        return found


@recent(4096)
def read(content: str, subject: str = "") -> Claim:
    """`subject` is whom it is about where its words do not say."""
    folded = fold(content)
    lexicon = lexicon_for(folded)
    named = lexicon.usual(fold(subject))
    who = _people(named, lexicon)[0] or frozenset([Person(named)] if named else [])
    clauses: list[Clause] = []
    start = 0
    for end, following in [*(found.span() for found in lexicon["clause_end"].finditer(folded)), (len(folded), 0)]:
        if original := content[start:end].strip():
            clause = _clause(len(clauses), original, lexicon, clauses[-1].who if clauses else who, named)
            clauses.append(_completed(clause, clauses[-1]) if clauses else clause)
        start = following
    if lexicon.has("relapsed", folded):
        clauses = [replace(c, ended=False, negated=False) if c.ended else c for c in clauses]
    elif any(clause.ended for clause in clauses):
        # "The bees are gone" may mean that she has run out, until she adds that she gave the hives away.
        clauses = [replace(c, ended=True, negated=True) if lexicon.has("vanished", c.text) else c for c in clauses]
    return Claim(lexicon.usual(folded), lexicon, tuple(clauses))


def same_person(first: Who, second: Who, *, loosely: bool = False) -> bool:
    """`loosely` lets 儿子 be 小儿子. 老二 is always 二儿子."""
    if not (first and second):
        return first == second
    return any(
        (a.word == b.word and (a.which == b.which or (loosely and not (a.which and b.which))))
        or a.word == f"老{b.which}"
        or b.word == f"老{a.which}"
        for a in first
        for b in second
    )


def _clause(place: int, original: str, lexicon: Lexicon, before: Who, named: str) -> Clause:
    text = lexicon.usual(fold(original))
    leading, others = _people(text, lexicon)
    leading = leading or _unlisted(text, lexicon, named)
    herself = lexicon["herself"].search(text)
    if herself and (herself.start() or not leading):
        who, others = frozenset[Person](), others | leading
    else:
        agent = lexicon["agent"].match(text)
        who = leading or before or frozenset([Person(agent["who"])] if agent else [])
    rest = lexicon["person"].sub(" ", text)
    quantities = {}
    for kind, pattern in lexicon.quantities.items():
        if values := frozenset(_plain(_captured(found)) for found in pattern.finditer(rest)):
            quantities[kind], rest = values, pattern.sub(" ", rest)
    meant = lexicon["unended"].sub(" ", text)
    ended = lexicon.has("ended", meant)
    negated = ended or len(lexicon["negation"].findall(meant)) % 2 == 1
    dated = any(time.kind in ("year", "era", "stage") for time in find_times(text, _ANY_DAY))
    past = (dated or lexicon.has("past", text)) and not (ended or lexicon.has("now", text))
    slots = {}
    for slot, pattern in lexicon.slots.items():
        if (found := pattern.search(text)) and (slot in LIFELONG or not (past or lexicon.has("of_a_thing", text))):
            slots[slot] = _plain(_captured(found))
            # 建国住北京 is about whatever stands before the verb.
            if not (who or herself or slot in ("carer", "favourite", "doctor")):
                who = frozenset(map(Person, _terms(text[: found.start()], lexicon)[0]))
    matter, verbs = _terms(rest, lexicon)
    matter = {term: weight for term, weight in matter.items() if Person(term) not in who}
    matter |= {person.word: terms.SETTING for person in others}
    stretches = [stretch for stretch in re.split("(?<=[了啦])", rest) if lexicon.has("ended", stretch)]
    focus = (_terms(stretches[-1], lexicon)[0] if ended and stretches else {}) or matter
    denied, topic = _governed(rest, lexicon) if ended else ({}, {})
    return Clause(
        place, original, text, who, others, matter, focus, denied, topic, verbs, quantities, slots, negated, ended, past
    )


def _governed(text: str, lexicon: Lexicon) -> tuple[Terms, Terms]:
    """Of two endings in one breath, neither is known to be the one that matters."""
    found = list(lexicon["ending"].finditer(text))
    if len(found) != 1:
        return {}, {}
    return _terms(found[0]["what"] or "", lexicon)[0], _topic(text[: found[0].start()], lexicon)


def _topic(text: str, lexicon: Lexicon) -> Terms:
    """The last thing named, or else the first word. Only Chinese puts it ahead like this."""
    said = _terms(lexicon["remark"].sub(" ", text), lexicon)[0] if lexicon.chinese else {}
    things = [term for term in said if words(term)[-1].tag[0] == "n"]
    return {term: said[term] for term in things[-1:] or list(said)[:1]}


def _terms(text: str, lexicon: Lexicon) -> tuple[Terms, frozenset[str]]:
    return terms.read(lexicon["grammar"].sub(" ", text), lexicon)


def _completed(clause: Clause, before: Clause) -> Clause:
    """那个歌唱班，不去了: a denial that names nothing is of what came just before."""
    if clause.negated and not (clause.terms or clause.quantities) and clause.who == before.who:
        topic = _topic(before.text, lexicon_for(before.text))
        return replace(clause, terms=before.terms, focus=before.terms, topic=topic, verbs=clause.verbs or before.verbs)
    return clause


def _people(text: str, lexicon: Lexicon) -> tuple[Who, Who]:
    """The one whom it opens with, and any others."""
    leading: set[Person] = set()
    others: set[Person] = set()
    at = 0
    for found in lexicon["person"].finditer(text):
        person = Person(found["kin"] or found["name"], found["which"] or "")
        opens = not others and (found.start() == at if leading else lexicon["lead_in"].fullmatch(text[: found.start()]))
        (leading if opens else others).add(person)
        at = found.end()
    return frozenset(leading), frozenset(others)


def _unlisted(text: str, lexicon: Lexicon, named: str) -> Who:
    """我小姑子 opens with 我, and is not she."""
    found = [(one.name_start, one.end) for one in mentions(text, understanding.lexicon_for(text))[:1]]
    found += [(at, at + len(named))] if named and (at := text.find(named)) >= 0 else []
    opening = [text[start:end] for start, end in found if start and lexicon["lead_in"].fullmatch(text[:start])]
    return frozenset(map(Person, opening[:1]))


def _captured(found: re.Match[str]) -> str:
    return next(filter(None, found.groupdict().values()), found[0])


def _plain(said: str) -> str:
    """三十, thirty and 30 are one."""
    english = "|".join(sorted(ENGLISH, key=len, reverse=True))
    number = rf"[零〇一二两三四五六七八九十百千]+|\b(?:{english})(?:[ -](?:{english}))?\b"
    if re.fullmatch(rf"(?:{number})(?:点半?)?", said):
        return re.sub(number, lambda found: str(value(found[0])), said)
    return said.replace("天", "日") if len(said) == 1 else said.strip()
