"""What a later fact does to an earlier one. In doubt both stand: a missed change costs less than a lost fact."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from memory.models import Memory, Verdict
from memory.reconciling import aliases, claims, corrections, endings, replacements, succession, terms
from memory.reconciling.aliases import Aliases
from memory.reconciling.claims import LIFELONG, Claim, Clause, same_person
from memory.reconciling.pair import Pair

Kind = Verdict.Kind
Reason = Verdict.Reason
RULES: list[tuple[Reason, Callable[[Pair], Iterable[Clause]]]] = [
    (Reason.CANCELLED, endings.cancelled),
    (Reason.CHANGED, corrections.withdrawn),
    (Reason.DIED, endings.died),
    (Reason.DIFFERS, replacements.differs),
    (Reason.CHANGED, endings.denied),
    (Reason.CHANGED, replacements.replaced),
    (Reason.CHANGED, replacements.recounted),
    (Reason.CHANGED, succession.rivalled),
    (Reason.CHANGED, succession.turned_from),
    (Reason.CHANGED, succession.handed_over),
    (Reason.CHANGED, succession.succeeded),
    (Reason.CHANGED, succession.redosed),
]


@dataclass(frozen=True)
class Relation:
    kind: Kind
    reason: Reason
    clauses: tuple[Clause, ...] = ()
    """Those of the earlier fact that no longer hold."""
    likeness: float = 1.0
    """Below 1, it counts only if no other earlier fact is liker."""


def claim_of(memory: Memory, names: Aliases = frozenset()) -> Claim:
    subject = memory.subject if memory.about == Memory.About.OTHER else ""
    return claims.read(aliases.apply(memory.content, names), aliases.apply(subject, names))


def compare(earlier: Memory, later: Memory, names: Aliases = frozenset()) -> Relation | None:
    """None if they are unrelated."""
    # A name, or a kinship, that she is taking back joins nobody.
    wrong = claims.read(later.withdrawn).text
    names |= aliases.find([earlier.content, later.content])
    names = frozenset(alias for alias in names if not any(word in wrong for word in alias))
    pair = Pair(earlier, later, claim_of(earlier, names), claim_of(later, names))
    news = later.change and not earlier.change and pair.new.has("changed")
    if (
        not news
        and _says_all(pair.old, pair.new)
        and _same_occasion(earlier, later)
        and not corrections.withdrawn(pair)
    ):
        return Relation(Kind.DUPLICATE, Reason.REPEATED)
    for reason, rule in RULES:
        if clauses := tuple(rule(pair)):
            if pair.corrected:
                return Relation(Kind.CONTRADICTION, Reason.CORRECTED, clauses)
            announced = (pair.announced or reason in (Reason.DIED, Reason.CANCELLED)) and reason != Reason.DIFFERS
            return Relation(Kind.UPDATE if announced else Kind.CONTRADICTION, reason, clauses)
    # One outing does not say that she likes it.
    once = later.category in (Memory.Category.EVENT, Memory.Category.PLAN) or later.change
    unliked = once and pair.old.has("liking") and not pair.new.has("liking")
    if _says_all(pair.new, pair.old) and _same_occasion(later, earlier) and not (earlier.written_by or unliked):
        return Relation(Kind.UPDATE, Reason.FULLER, pair.old.clauses)
    if likeness := corrections.likeness(pair):
        kind, reason = (Kind.CONTRADICTION, Reason.CORRECTED) if pair.corrected else (Kind.UPDATE, Reason.CHANGED)
        return Relation(kind, reason, pair.old.clauses, likeness)
    return None


def _says_all(whole: Claim, part: Claim) -> bool:
    if whole.text == part.text:
        return bool(whole.clauses) and whole.clauses[0].who == part.clauses[0].who
    if "years" in part.quantities and whole.has("dwelt") != part.has("dwelt"):
        return False
    if whole.has("recovered") != part.has("recovered") or (part.has("swapped") and not whole.has("swapped")):
        return False
    # To want to stop, or to refuse to, is a fact of its own.
    if whole.has("unended") != part.has("unended"):
        return False
    if _reordered(whole, part) or _same_years(whole, part):
        return True
    told = [clause for clause in part.clauses if clause.terms or clause.quantities or clause.slots]
    return bool(told) and all(any(_holds(mine, clause) for mine in whole.clauses) for clause in told)


def _reordered(whole: Claim, part: Claim) -> bool:
    """The same things and numbers, cut into other clauses."""
    clauses = (*whole.clauses, *part.clauses)
    verbs = [frozenset(verb for clause in claim.clauses for verb in clause.verbs) for claim in (whole, part)]
    return (
        len(whole.terms) + bool(whole.quantities) >= 2
        and 1 in (len(whole.clauses), len(part.clauses))
        and (whole.terms, whole.quantities) == (part.terms, part.quantities)
        and len({clause.who for clause in clauses}) == 1
        and not any(clause.negated for clause in clauses)
        and (bool(whole.quantities) or len(whole.clauses) != len(part.clauses))
        and (bool(whole.quantities) or not any(clause.past for clause in clauses))
        and (verbs[0] == verbs[1] or not all(verbs))
    )


def _same_years(whole: Claim, part: Claim) -> bool:
    """So many years in one place, told again with less of what she did there."""
    clauses = (*whole.clauses, *part.clauses)
    verbs = [{verb for clause in claim.clauses for verb in clause.verbs} - {"做"} for claim in (whole, part)]
    return (
        "years" in part.quantities
        and whole.quantities == part.quantities
        and bool(part.terms)
        and terms.share(part.terms, whole.terms) == 1
        and verbs[1] <= verbs[0]
        and len({clause.who for clause in clauses}) == 1
        and not any(clause.negated for clause in clauses)
    )


def _holds(whole: Clause, part: Clause) -> bool:
    # 我是安徽人, 我老家是安徽的.
    if part.slots.keys() & LIFELONG and len(part.terms) <= 2 and not (part.quantities or part.negated or whole.negated):
        same = all(_is_within(slot, value, whole.slots.get(slot, "")) for slot, value in part.slots.items())
        if same and same_person(whole.who, part.who) and whole.others == part.others:
            return True
    return (
        same_person(whole.who, part.who)
        and (whole.negated, whole.past) == (part.negated, part.past)
        and terms.covers(whole.terms, part.terms)
        # 不吃肥肉 does not say 不吃肉, and a long clause says too much else to stand for a word of it.
        and terms.share(whole.terms, part.terms) >= (1 if whole.negated else 0.5) * bool(whole.terms)
        and (part.verbs <= whole.verbs or not whole.verbs)
        and part.others <= whole.others
        and part.slots.keys() - {"favourite"} <= whole.slots.keys()
        and all(values <= whole.quantities.get(kind, frozenset()) for kind, values in part.quantities.items())
    )


def _is_within(slot: str, value: str, fuller: str) -> bool:
    """A town is told more fully with its county."""
    value, fuller = value.rstrip("的"), fuller.rstrip("的")
    return value == fuller or (slot == "origin" and len(value) > 1 and not value.isascii() and value in fuller)


def _same_occasion(whole: Memory, part: Memory) -> bool:
    """The word tomorrow, said on two days, names two days."""
    if Memory.Category.PLAN in (whole.category, part.category) and (whole.valid_until or part.valid_until):
        return whole.valid_until == part.valid_until or (whole.category == part.category and not part.happened_from)
    if (whole.valid_until is None) != (part.valid_until is None):
        return False
    events = Memory.Category.EVENT in (whole.category, part.category)
    return not (events and whole.happened_from and part.happened_from) or whole.happened_from == part.happened_from
