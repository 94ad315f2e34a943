"""Something has taken the old fact's place, though she never denies it. Each rule yields the clauses that fall."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from memory.models import Memory
from memory.reconciling import claims, terms
from memory.reconciling.claims import Claim, Clause
from memory.reconciling.pair import Pair

Category = Memory.Category
PRACTICES = (Category.PREFERENCE, Category.HABIT, Category.DIET, Category.MEDICATION, Category.ACTIVITY)


def _is_news(pair: Pair) -> bool:
    lasting = pair.may_change and pair.earlier.category != Category.EVENT
    return lasting and pair.announced and not (pair.old_news or pair.new.has("also"))


def rivalled(pair: Pair) -> Iterator[Clause]:
    """The bus for the bicycle; a walker for a cane."""
    if not _is_news(pair):
        return
    lexicon = pair.new.lexicon
    for rivals in (*lexicon.ways, *lexicon.states):
        for old, new in product(_affirmed(pair.old), _affirmed(pair.new)):
            before, after = _among(rivals, old), _among(rivals, new)
            if not (before and after) or before & after or not _of_one_person(old, new, pair):
                continue
            if any(kind in new.quantities and kind not in old.quantities for kind in ("part", "weekday")):
                continue
            if rivals in lexicon.states or terms.common(old.terms, new.terms):
                yield old


def _affirmed(claim: Claim) -> list[Clause]:
    return [clause for clause in claim.clauses if not (clause.negated or clause.past)]


def _among(rivals: Sequence[re.Pattern[str]], clause: Clause) -> set[int]:
    return {at for at, rival in enumerate(rivals) if rival.search(clause.text)}


def _of_one_person(old: Clause, new: Clause, pair: Pair) -> bool:
    """A neighbour who gives her a lift says how she travels."""
    return pair.one_person(old, new) or (not old.who and pair.new.lexicon.has("me", new.text))


def turned_from(pair: Pair) -> Iterator[Clause]:
    """浓茶喝了睡不着，现在只喝白开水: one clause opens with the old thing, and another takes up a new one."""
    lexicon = pair.new.lexicon
    turns = [clause for clause in pair.new.clauses if lexicon.has("instead", clause.text)]
    if not (turns and _is_news(pair) and pair.earlier.category in PRACTICES):
        return
    for old, new in pair.about_one_person():
        if new in turns and not old.negated and _of_a_sort(old, new):
            yield old
        if old.negated or new in turns or lexicon.has("kept_up", new.text):
            continue
        opening = lexicon["topic"].match(new.text)
        rest = new.text[opening.end() if opening else 0 :]
        named = [term for term, weight in old.terms.items() if weight == 1 and rest.startswith(term[:5])]
        if named and not any(terms.among(term, turn.terms) for term in named for turn in turns):
            yield old


def _of_a_sort(old: Clause, new: Clause) -> bool:
    """白酒 and 黄酒, drunk at the same time of day. A Chinese compound ends in its kind."""
    one_use = old.verbs & new.verbs and new.quantities.get("part") in (None, old.quantities.get("part"))
    pairs = product(old.terms, new.terms)
    return bool(one_use) and any(a != b and a[-1] == b[-1] and not (a.isascii() or a[-1] in "子头儿") for a, b in pairs)


def handed_over(pair: Pair) -> Iterator[Clause]:
    """Someone else now does the same thing for her."""
    if not _is_news(pair):
        return
    for old, new in product(_affirmed(pair.old), _affirmed(pair.new)):
        before, after = _help_in(old, pair.old), _help_in(new, pair.new)
        if not before or not after or before[0] in after[0] or after[0] in before[0]:
            continue
        if min(terms.share(before[1], after[1]), terms.share(after[1], before[1])) > 0.5:
            yield old


def _help_in(clause: Clause, claim: Claim) -> tuple[str, terms.Terms] | None:
    """Who helps, and with what."""
    if not (found := claim.lexicon["helping"].search(clause.text)):
        return None
    if found.groupdict().get("deed"):
        return found["doer"], claims.read(found["deed"] + found["thing"]).terms
    who, task = found["who"] or found["helper"] or found["own"], found["task"] or found["chore"] or found["work"]
    return who, claims.read(task).terms


def succeeded(pair: Pair) -> Iterator[Clause]:
    """Her carer or her doctor has left, or another now holds the post. It reads names, so it goes without aliases."""
    if not pair.may_change or pair.old_news or pair.old.has("not_hers") or pair.new.has("not_hers"):
        return
    new = claims.read(pair.later.content)
    lexicon = new.lexicon
    for old in pair.old.clauses:
        for role, name in _holders(old.original) if not (old.past or old.ended) else ():
            gone = any(lexicon.has("leaving", after) for after in new.text.split(name)[1:])
            others = {other for post, other in _holders(pair.later.content) if post == role}
            taken = others and name not in others and lexicon.has("sole", role) and new.has("incoming")
            if gone or (taken and not new.has("also")):
                yield old


def _holders(words: str) -> Iterator[tuple[str, str]]:
    """Each post, with the name of whoever holds it. In English only its capital tells a name from a verb."""
    claim = claims.read(words)
    for found in claim.lexicon["holder"].finditer(claim.text):
        groups = found.groupdict()
        name = groups["name"] or groups["named"]
        if claim.lexicon.chinese or (name.capitalize() in words and name not in claim.lexicon.stop):
            yield groups["role"] or groups["post"], name


def redosed(pair: Pair) -> Iterator[Clause]:
    """The dose is up or down, whether or not she says to what."""
    if not (_is_news(pair) and pair.new.has("redosed")) or pair.old.has("redosed"):
        return
    for old, new in pair.about_one_person():
        dosed = old.quantities.keys() & {"dose", "frequency", "amount"}
        same = any(old.quantities[kind] & new.quantities.get(kind, frozenset()) for kind in dosed)
        if dosed and not same and terms.share(old.terms, new.terms) > 0.5:
            yield old
