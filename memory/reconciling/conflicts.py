"""The ways in which a later fact undoes an earlier one. Each rule yields the earlier clauses that fall."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import product

from memory.models import Memory, Verdict
from memory.reconciling import claims, terms
from memory.reconciling.claims import LIFELONG, Claim, Clause, same_person
from memory.reconciling.signals import CANCELLED, CORRECTED, contrast_in

Category, Reason = Memory.Category, Verdict.Reason
LONG_BEFORE = timedelta(days=60)
DWELLING = {"home", "floor", "household"}
SCHEDULE = {"weekday", "part", "date", "month", "period"}
"""One can do a thing on Tuesdays and on Fridays too, so these differ only when she says so."""


@dataclass(frozen=True)
class Pair:
    earlier: Memory
    later: Memory
    old: Claim
    new: Claim

    @property
    def corrected(self) -> bool:
        return self.later.change == CORRECTED

    @property
    def announced(self) -> bool:
        return bool(self.later.change) or self.new.has("now")

    @property
    def may_change(self) -> bool:
        """What happened stays so. Nor does a plan, or a bad day, change what is lasting."""
        if self.corrected:
            return True
        if self.earlier.category == Category.PLAN:
            return False
        recovered = self.new.has("recovered") or (self.later.change and self.earlier.category == Category.DISCOMFORT)
        return self.later.valid_until is None or self.earlier.valid_until is not None or bool(recovered)

    @property
    def old_news(self) -> bool:
        """It happened before the earlier fact was said, so that one already allows for it."""
        until = self.later.happened_until
        return bool(
            until and until < self.earlier.said_at - LONG_BEFORE and not (self.corrected or self.new.has("now"))
        )

    def about_one_person(self) -> Iterator[tuple[Clause, Clause]]:
        for old, new in product(self.old.clauses, self.new.clauses):
            if same_person(old.who, new.who, loosely=self.announced) and (self.corrected or not old.past):
                yield old, new


def withdrawn(pair: Pair) -> list[Clause]:
    """She names what was wrong: 不是师傅."""
    wrong = claims.read(pair.later.withdrawn)
    if not wrong.text or not (pair.may_change or pair.earlier.category == pair.later.category):
        return []
    named = [clause for clause in pair.old.clauses if _names(clause, wrong) and not clause.negated]
    rest = {term: weight for term, weight in pair.new.terms.items() if term not in wrong.terms}
    if terms.common(rest, pair.old.terms) >= 1 and not (pair.new.people and pair.old.people):
        return named
    if pair.new.people - wrong.people:
        return named if same_person(pair.new.people - wrong.people, pair.old.people, loosely=True) else []
    alike = any(old.slots.keys() & new.slots.keys() or old.verbs & new.verbs for old, new in pair.about_one_person())
    return named if alike or is_fragment(pair.later) else []


def is_fragment(memory: Memory) -> bool:
    """It gives the wrong value and the right one, and nothing else."""
    wrong, right = contrast_in(memory.content)
    rest = claims.read(memory.content.replace(wrong, " ").replace(right, " "))
    return bool(wrong and right) and not (rest.terms or rest.people)


def _names(clause: Clause, wrong: Claim) -> bool:
    if wrong.quantities:
        return any(values & clause.quantities.get(kind, frozenset()) for kind, values in wrong.quantities.items())
    if wrong.text.isascii():
        return f" {wrong.text} " in f" {clause.text} " or terms.share(wrong.terms, clause.terms) == 1
    return wrong.text in clause.text


def _cancelled(pair: Pair) -> Iterator[Clause]:
    if pair.earlier.category != Category.PLAN and not (
        pair.earlier.valid_until and pair.later.category == Category.PLAN
    ):
        return
    off = pair.later.change == CANCELLED or pair.new.has("cancelled")
    if off and pair.old.has("cancelled"):
        return
    moved = pair.new.has("changed") or pair.corrected or (pair.old.has("cancelled") and pair.announced)
    people = pair.old.people and pair.new.people and same_person(pair.old.people, pair.new.people, loosely=True)
    strangers = pair.old.people and pair.new.people and not people
    same_day = pair.earlier.valid_until == pair.later.valid_until and pair.later.happened_from
    shared = terms.common(pair.old.terms, pair.new.terms)
    unnamed = shared > 0 or not any(clause.terms for clause in pair.new.clauses if clause.negated or moved)
    if off and pair.later.happened_from and pair.earlier.happened_from and not (same_day or moved or shared >= 1):
        return
    if (off or moved) and not strangers and (shared >= 1 or ((people or same_day) and unnamed)):
        yield from pair.old.clauses


def _died(pair: Pair) -> Iterator[Clause]:
    """Where they live and what they do is over. Who they were, and what they loved, stays."""
    lexicon = pair.new.lexicon
    if pair.earlier.category == Category.EVENT:
        return
    if pair.old_news or pair.new.has("long_since") or pair.old.has("died") or pair.old.has("departed"):
        return
    for new in pair.new.clauses:
        dead = new.who or new.others
        mortal = any(lexicon.has("mortal", person.word) for person in dead) and not pair.new.has("travelling")
        parted = lexicon.has("parted", new.text) and any(lexicon.has("kept", person.word) for person in dead)
        if not dead or not (parted or lexicon.has("died", new.text) or (mortal and lexicon.has("departed", new.text))):
            continue
        if new.who and new.others and lexicon.chinese:
            dead = new.others  # 老王的老伴走了
            if not same_person(new.who, pair.old.people):
                continue
        for old in pair.old.clauses:
            living = pair.earlier.category != Category.PREFERENCE or old.others
            lifelong = old.slots.keys() & LIFELONG and not old.slots.keys() - LIFELONG
            ongoing = old.slots or old.quantities or old.verbs or old.others or pair.earlier.category != Category.FAMILY
            if same_person(dead, old.who | old.others) and living and ongoing and not (lifelong or old.past):
                yield old


def _denied(pair: Pair) -> Iterator[Clause]:
    """不喝咖啡了, and the other way round."""
    if not pair.may_change or (
        pair.earlier.category == Category.EVENT and pair.earlier.happened_from and not pair.corrected
    ):
        return
    ailing = pair.earlier.category in (Category.DISCOMFORT, Category.SLEEP)
    for old, new in pair.about_one_person():
        if old.verbs and new.verbs and not old.verbs & new.verbs:
            continue
        left_behind = new.past and pair.new.has("now") and not pair.new.has("also")
        recovered = ailing and pair.new.lexicon.has("recovered", new.text) and not old.ended
        if recovered and terms.common(old.terms, new.terms) >= 1:
            yield old
        elif not old.negated and (new.ended or left_behind):
            if _ends(new, old, pair):
                yield old
        elif old.negated != new.negated and not new.past and _reverses(new, old, pair, ailing=ailing):
            yield old


def _reverses(new: Clause, old: Clause, pair: Pair, *, ailing: bool) -> bool:
    denial, assertion = (old, new) if old.negated else (new, old)
    if any(other.negated == old.negated and terms.share(old.terms, other.terms) == 1 for other in pair.new.clauses):
        return False
    within = terms.share(denial.terms, assertion.terms) == 1 and (ailing or _unqualified(denial, assertion))
    return within and (pair.announced or new.negated or terms.share(assertion.terms, denial.terms) == 1)


def _ends(new: Clause, old: Clause, pair: Pair) -> bool:
    if not _unqualified(new, old):
        return False
    if not new.terms:
        return bool(new.quantities) and terms.common(pair.old.terms, pair.new.terms) >= 1
    named, rest = terms.share(new.terms, old.terms), terms.share(old.terms, new.terms)
    exact = all(term in new.terms for term in old.terms if terms.among(term, new.terms))
    return (
        named > 0.5
        or (named == 0.5 and len(old.terms) <= 2 and rest > 0.5)
        or (rest > 0.6 and exact and max(old.terms.values()) == 1)
    )


def _unqualified(denial: Clause, assertion: Clause) -> bool:
    """晚上不喝茶 leaves her morning tea alone."""
    return all(
        values & assertion.quantities.get(kind, frozenset())
        for kind, values in denial.quantities.items()
        if kind in ("part", "weekday")
    )


def _replaced(pair: Pair) -> Iterator[Clause]:
    """Another home, job or carer."""
    if not pair.may_change or pair.old_news:
        return
    for old, new in product(pair.old.clauses, pair.new.clauses):
        one_person = same_person(old.who, new.who, loosely=pair.announced)
        if old.negated or (new.negated and "marriage" not in new.slots) or new.past:
            continue
        if one_person and old.slots.keys() & DWELLING and pair.new.lexicon.has("moved", new.text):
            if not any(
                _agree(value, clause.slots.get(slot, ""), pair)
                for slot, value in old.slots.items()
                for clause in pair.new.clauses
            ):
                yield old
            continue
        for slot in (old.slots.keys() & new.slots.keys()) - LIFELONG:
            if (one_person or slot == "carer") and _displaces(slot, old, new, pair):
                yield old


def _displaces(slot: str, old: Clause, new: Clause, pair: Pair) -> bool:
    before, after = old.slots[slot], new.slots[slot]
    if slot == "favourite":
        kind = old.verbs & new.verbs or terms.common(old.terms, new.terms)
        return bool(kind) and pair.announced and not terms.covers(new.terms, old.terms)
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
    return max(terms.share(first.terms, second.terms), terms.share(second.terms, first.terms)) == 1


def _differs(pair: Pair) -> Iterator[Clause]:
    """Another name, or another year of birth. Two daughters have two names, and a friend may be a neighbour."""
    for old, new in product(pair.old.clauses, pair.new.clauses):
        if old.negated or new.negated or not same_person(old.who, new.who, loosely=pair.corrected):
            continue
        unique = pair.new.lexicon.has("unique", min((p.which + p.word for p in new.who), default=""))
        for slot in old.slots.keys() & new.slots.keys() & LIFELONG:
            before, after = old.slots[slot], new.slots[slot]
            sure = pair.corrected or (unique and slot not in ("tie", "origin") and old.others == new.others)
            if sure and before not in after and after not in before:
                yield old


def _recounted(pair: Pair) -> Iterator[Clause]:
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
        if not (before or after):
            shares = (1.0, 1.0) if clause.verbs & now.verbs or (clause.who and pair.later.change) else (0.0, 0.0)
        if pair.announced:
            elsewhen = differing & {"part"} and not pair.later.change
            one_matter = max(shares) > 0.5 or (
                min(shares) > 0 and terms.common(before, after) >= 1 and bool(pair.later.change) and max(shares) == 0.5
            )
            if differing and one_matter and not elsewhen:
                yield clause
        elif differing and not differing & SCHEDULE and min(shares) == 1 and pair.earlier.category != Category.EVENT:
            yield clause


def likeness(pair: Pair) -> float:
    """She says that something was wrong or was swapped, but not what: how well the earlier fact fits. Below 1."""
    swapped = pair.later.change and pair.new.has("swapped") and pair.earlier.category != Category.EVENT
    if not (pair.corrected or swapped) or not pair.may_change or not any(pair.about_one_person()):
        return 0
    if pair.new.has("also") and not pair.corrected:
        return 0
    old, new = pair.old.terms, pair.new.terms
    shared = terms.common(old, new)
    frame = any(
        a.slots.keys() & b.slots.keys()
        or (pair.corrected and a.quantities.keys() & b.quantities.keys() and (a.others & b.others or not b.terms))
        or (
            pair.corrected
            and a.slots.keys() & {"home", "workplace", "school"}
            and pair.new.lexicon.has("located", b.text)
        )
        for a, b in pair.about_one_person()
    )
    if shared < 1 and not frame:
        return 0
    return min(0.99, 0.1 + max(terms.share(old, new), terms.share(new, old)) * 0.5 + shared / 20)


RULES: list[tuple[Reason, Callable[[Pair], Iterator[Clause] | list[Clause]]]] = [
    (Reason.CANCELLED, _cancelled),
    (Reason.CHANGED, withdrawn),
    (Reason.DIED, _died),
    (Reason.DIFFERS, _differs),
    (Reason.CHANGED, _denied),
    (Reason.CHANGED, _replaced),
    (Reason.CHANGED, _recounted),
]
