"""She says that something was wrong."""

import re

from memory.models import Memory
from memory.reconciling import claims, terms
from memory.reconciling.claims import Claim, Clause, same_person
from memory.reconciling.lexicon import lexicon_for
from memory.reconciling.pair import Pair
from memory.reconciling.signals import contrast_in, trimmed
from memory.understanding import lexicon as understanding
from providers.text import fold

Category = Memory.Category
IN_ITS_PLACE = 0.99
LONGER = 3
"""How many Chinese characters longer than the wrong word the right one may be."""


def withdrawn(pair: Pair) -> list[Clause]:
    """She names what was wrong: 不是师傅."""
    wrong = claims.read(pair.later.withdrawn)
    if not wrong.text or not (pair.may_change or pair.earlier.category == pair.later.category):
        return []
    named = [clause for clause in pair.old.clauses if _names(clause, wrong) and not clause.negated]
    rest = {term: weight for term, weight in pair.new.terms.items() if term not in wrong.terms}
    if terms.common(rest, pair.old.terms) >= 1 and not (pair.new.people and pair.old.people):
        return named
    if any(
        person.word in pair.new.text for clause in named for person in clause.who - wrong.people if not person.which
    ):
        return named
    if pair.new.people - wrong.people:
        return named if same_person(pair.new.people - wrong.people, pair.old.people, loosely=True) else []
    alike = any(old.slots.keys() & new.slots.keys() or old.verbs & new.verbs for old, new in pair.about_one_person())
    exchanged = not pair.corrected and pair.may_change and pair.earlier.category == pair.later.category
    return named if alike or (exchanged and any(pair.about_one_person())) or is_fragment(pair.later) else []


def is_spared(pair: Pair) -> bool:
    """She named what was wrong, and the earlier fact does not hold it."""
    wrong = claims.read(pair.later.withdrawn)
    if not (pair.corrected and (wrong.terms or wrong.quantities)):
        return False
    return pair.earlier.category == Category.PREFERENCE or not any(_names(old, wrong) for old in pair.old.clauses)


def is_fragment(memory: Memory) -> bool:
    """It gives the wrong value and the right one, and nothing else."""
    wrong, right = contrast_in(memory.content)
    rest = claims.read(memory.content.replace(wrong, " ").replace(right, " "))
    named = any(not rest.lexicon["pronoun"].fullmatch(person.word) for person in rest.people)
    return bool(wrong and right) and not (rest.terms or named or rest.has("herself"))


def in_its_place(old: Memory, new: Memory) -> str:
    """The word that she now puts where the one taken back stood: 是在苗栗, of 我女儿在新竹教书."""
    before, found, after = fold(old.content).partition(fold(new.withdrawn) or "\n")
    folded = fold(new.content)
    lexicon = lexicon_for(folded)
    lead = lexicon["leading_up"].search(before)
    if not found:
        return ""
    if (contrast := contrast_in(new.content)).right and fold(contrast.wrong) == found:
        right = contrast.right
    else:
        anchor = re.escape(lead[0]) if lead else "(?!)"
        ending = re.escape(lexicon["clause_end"].split(after)[0])
        given = re.search(f"{anchor}(?P<right>[^，。,.]+?)(?:{ending})?(?:[，。,.]|$)", folded)
        given = given or lexicon["bare_value"].match(folded)
        right = trimmed(new.content, *given.span("right")) if given else ""
    rest = claims.read(new.content.replace(right, " ").replace(new.withdrawn, " "))
    known = claims.read(old.content)
    is_all = all(term in known.text for term in rest.terms) and not rest.quantities.keys() - known.quantities.keys()
    named = {person for person in rest.people if not lexicon["pronoun"].fullmatch(person.word)}
    is_all &= named <= known.people and not (rest.has("me") and known.clauses[0].who)
    is_short = understanding.size(right) <= understanding.size(found) + LONGER
    return right if is_all and is_short and fold(right) != found else ""


def _names(clause: Clause, wrong: Claim) -> bool:
    if wrong.quantities:
        return any(values & clause.quantities.get(kind, frozenset()) for kind, values in wrong.quantities.items())
    if wrong.text.isascii():
        return f" {wrong.text} " in f" {clause.text} " or terms.share(wrong.terms, clause.terms) == 1
    return wrong.text in clause.text


def likeness(pair: Pair) -> float:
    """She says that something was wrong or was swapped, but not what: how well the earlier fact fits. Below 1."""
    if pair.corrected and in_its_place(pair.earlier, pair.later):
        return IN_ITS_PLACE
    swapped = pair.later.change and pair.new.has("swapped") and pair.earlier.category != Category.EVENT
    # What was exchanged for what long ago is a story.
    swapped = swapped and (pair.new.has("now") or not any(clause.past for clause in pair.new.clauses))
    if not (pair.corrected or swapped) or not pair.may_change or not any(pair.about_one_person()):
        return 0
    if pair.new.has("also") and not pair.corrected:
        return 0
    if is_spared(pair):
        return 0
    old, new = pair.old.terms, pair.new.terms
    verbs = any(a.verbs & b.verbs for a, b in pair.about_one_person())
    # A new television does not end her watching it.
    if not (pair.corrected or (terms.share(new, old) < 1 and (verbs or terms.share(old, new) < 1))):
        return 0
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
    if not frame and (shared < 1 or (pair.new.has("renewed") and not pair.corrected and not _names_medicine(pair))):
        return 0
    return min(0.98, 0.1 + max(terms.share(old, new), terms.share(new, old)) * 0.5 + shared / 20)


def _names_medicine(pair: Pair) -> bool:
    """A new pill takes the old one's place, as a new kettle does not take that of tea."""
    text = pair.new.text
    return pair.earlier.category == Category.MEDICATION and understanding.lexicon_for(text).has("medicine", text)
