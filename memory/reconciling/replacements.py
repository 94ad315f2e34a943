"""Another value takes the place of the earlier one. Each rule yields the earlier clauses that fall."""

from collections.abc import Iterator
from itertools import product

from memory.models import Memory
from memory.reconciling import claims, terms
from memory.reconciling.claims import LIFELONG, Clause, same_person
from memory.reconciling.corrections import is_spared
from memory.reconciling.pair import Pair

Category = Memory.Category
DWELLING = {"home", "floor", "household"}
POSTS = {"job", "workplace", "school", "grade"}
SCHEDULE = {"weekday", "part", "date", "month", "period"}
"""One can do a thing on Tuesdays and on Fridays too, so these differ only when she says so."""


def replaced(pair: Pair) -> Iterator[Clause]:
    """Another home, job or carer."""
    if not pair.may_change or pair.old_news:
        return
    for old, new in product(pair.old.clauses, pair.new.clauses):
        one_person = pair.one_person(old, new)
        if (
            old.negated
            or (new.negated and "marriage" not in new.slots)
            or new.past
            or pair.new.lexicon.has("of_a_thing", new.text)
        ):
            continue
        if one_person and old.slots.keys() & DWELLING and pair.new.lexicon.has("moved", new.text):
            if not any(
                _agree(value, clause.slots.get(slot, ""), pair)
                for slot, value in old.slots.items()
                for clause in pair.new.clauses
            ):
                yield old
            continue
        if one_person and old.slots.keys() & POSTS and pair.new.lexicon.has("left_post", new.text):
            if not pair.old.has("left_post") and (old.who or "job" not in old.slots):
                yield old
            continue
        if one_person and pair.announced and old.slots.keys() & {"school", "grade"} and "workplace" in new.slots:
            yield old
        renamed = any(old.slots[s] != new.slots[s] for s in old.slots.keys() & new.slots.keys() & {"name", "surname"})
        kept = any(pair.new.lexicon.has("kept", person.word) for person in new.who) and not pair.new.has("not_hers")
        if renamed and one_person and pair.announced and kept:
            yield old
        for slot in (old.slots.keys() & new.slots.keys()) - LIFELONG:
            if (one_person or slot in ("carer", "doctor")) and _displaces(slot, old, new, pair):
                yield old


def _displaces(slot: str, old: Clause, new: Clause, pair: Pair) -> bool:
    before, after = old.slots[slot], new.slots[slot]
    if slot == "favourite":
        kind = old.verbs & new.verbs or terms.common(old.terms, new.terms)
        return bool(kind) and pair.announced and not terms.covers(new.terms, old.terms)
    if slot == "clinic":
        ailments = [set(pair.new.lexicon["treated"].findall(clause.text)) for clause in (old, new)]
        if all(ailments) and ailments[0].isdisjoint(ailments[1]):
            return False
    if _agree(before, after, pair) or (pair.new.has("also") and not pair.later.change):
        return False
    if slot in ("home", "workplace", "school") and not pair.later.change:
        nested = pair.old.lexicon.has("within", before) != pair.new.lexicon.has("within", after)
        return (
            pair.announced
            if slot != "home"
            else not nested and (pair.announced or not pair.new.lexicon.has("within", after))
        )
    return pair.announced or slot in ("floor", "household", "age", "grade", "doctor")


def _agree(before: str, after: str, pair: Pair) -> bool:
    first, second = (claims.read(value) for value in (before, after))
    if before == after or (first.people and first.people == second.people):
        return True
    if first.people != second.people and not (first.people and second.people):
        return False
    return max(terms.share(first.terms, second.terms), terms.share(second.terms, first.terms)) == 1


def differs(pair: Pair) -> Iterator[Clause]:
    """Another name, or another year of birth. Two daughters have two names, and a friend may be a neighbour."""
    for old, new in product(pair.old.clauses, pair.new.clauses):
        if old.negated or new.negated or not same_person(old.who, new.who, loosely=pair.corrected):
            continue
        unique = pair.new.lexicon.has("unique", min((p.which + p.word for p in new.who), default=""))
        for slot in old.slots.keys() & new.slots.keys() & LIFELONG:
            before, after = old.slots[slot], new.slots[slot]
            single = slot not in ("tie", "origin") or pair.new.lexicon.has("owning", new.text)
            sure = (pair.corrected and not is_spared(pair)) or (unique and single and old.others == new.others)
            if sure and before not in after and after not in before:
                yield old


def recounted(pair: Pair) -> Iterator[Clause]:
    """The same matter, with another dose, day or number."""
    old, new = pair.old, pair.new
    if not pair.may_change or (new.has("also") and not pair.corrected) or not any(pair.about_one_person()):
        return
    if pair.earlier.valid_until and not pair.later.change:
        return
    for clause, now in pair.about_one_person():
        if clause.negated or now.negated or (now.past and not pair.corrected):
            continue
        differing = {
            kind for kind, values in now.quantities.items() if values.isdisjoint(old.quantities.get(kind, values))
        }
        differing &= clause.quantities.keys()
        before, after = clause.terms or old.terms, now.terms if terms.common(now.terms, old.terms) else new.terms
        if now.terms and after is not now.terms and sum(now.terms.values()) >= 1 and not pair.later.change:
            continue
        shares = terms.share(before, after), terms.share(after, before)
        bare = not before and sum(after.values()) < 1 and bool(clause.who)
        if bare or not (before or after) or (clause.who and not (after and (now.terms or clause.terms))):
            shares = (1.0, 1.0) if clause.verbs & now.verbs or (clause.who and pair.announced) else (0.0, 0.0)
        if pair.announced:
            elsewhen = differing & {"part"} and not pair.later.change
            one_matter = max(shares) > 0.5 or (
                min(shares) > 0 and terms.common(before, after) >= 1 and bool(pair.later.change) and max(shares) == 0.5
            )
            if differing and one_matter and not elsewhen:
                yield clause
        elif differing and not differing & SCHEDULE and min(shares) == 1 and pair.earlier.category != Category.EVENT:
            yield clause
