"""A plan is off, someone has died, or she has stopped. Each rule yields the earlier clauses that fall."""

from collections.abc import Iterator

from memory.models import Memory
from memory.reconciling import terms
from memory.reconciling.claims import LIFELONG, Clause, same_person
from memory.reconciling.lexicon import Lexicon, stem
from memory.reconciling.pair import Pair
from memory.reconciling.signals import CANCELLED
from providers.text import words

Category = Memory.Category


def cancelled(pair: Pair) -> Iterator[Clause]:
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


def died(pair: Pair) -> Iterator[Clause]:
    """Where they live and what they do is over. Who they were, and what they loved, stays."""
    lexicon = pair.new.lexicon
    if pair.earlier.category == Category.EVENT:
        return
    if pair.old_news or pair.new.has("long_since") or pair.old.has("died") or pair.old.has("departed"):
        return
    for new in pair.new.clauses:
        dead = frozenset() if lexicon.has("of_a_thing", new.text) else new.who or new.others
        mortal = any(lexicon.has("mortal", person.word) for person in dead) and not pair.new.has("travelling")
        parted = lexicon.has("parted", new.text) and pair.old.has("kept")
        if not dead or not (parted or lexicon.has("died", new.text) or (mortal and lexicon.has("departed", new.text))):
            continue
        if new.who and new.others and lexicon.chinese:
            dead = new.others  # 老王的老伴走了
            if not same_person(new.who, pair.old.people):
                continue
        for old in pair.old.clauses:
            living = pair.earlier.category != Category.PREFERENCE or old.others
            lifelong = old.slots.keys() & LIFELONG and not old.slots.keys() - LIFELONG
            lifelong = lifelong and not any(lexicon.has("kept", person.word) for person in old.others)
            ongoing = old.slots or old.others or not lexicon.has("describing", old.text)
            if same_person(dead, old.who | old.others) and living and ongoing and not (lifelong or old.past):
                yield old


def denied(pair: Pair) -> Iterator[Clause]:
    """不喝咖啡了, and the other way round."""
    if not pair.may_change or (
        pair.earlier.category == Category.EVENT and pair.earlier.happened_from and not pair.corrected
    ):
        return
    ailing = pair.earlier.category in (Category.DISCOMFORT, Category.SLEEP)
    for old, new in pair.about_one_person():
        if old.verbs and new.verbs and not old.verbs & new.verbs:
            continue
        if pair.old.lexicon.has("vital", old.text) and not pair.new.has("vital"):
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
    # "In coffee, not tea" denies a word of her own sentence.
    bare_contrast = new.negated and new.place and pair.later.withdrawn and not new.verbs and pair.corrected
    if bare_contrast or pair.new.lexicon.has("lacking", denial.text):
        return False
    if any(other.negated == old.negated and terms.share(old.terms, other.terms) == 1 for other in pair.new.clauses):
        return False
    within = terms.share(denial.terms, assertion.terms) == 1 and (ailing or _unqualified(denial, assertion))
    return within and (pair.announced or new.negated or terms.share(assertion.terms, denial.terms) == 1)


def _ends(new: Clause, old: Clause, pair: Pair) -> bool:
    if not _unqualified(new, old) or _of_a_quality(new, old, pair) or _of_a_detail(new, pair):
        return False
    lexicon = pair.new.lexicon
    if any(lexicon["spared"].match(after) for term in old.terms for after in new.text.split(term)[1:]):
        return False
    if _names_it(new, old, lexicon):
        return True
    # 鱼竿送人了不钓了: the verb says it all.
    if (bare := lexicon["bare_ending"].search(new.text)) and bare["verb"] in old.verbs:
        return True
    if not new.terms:
        if new.verbs and new.verbs <= old.verbs and (not old.terms or pair.new.lexicon.has("specific", new.text)):
            return True
        return bool(new.quantities) and terms.common(pair.old.terms, pair.new.terms) >= 1
    named, rest = (
        max(terms.share(new.terms, old.terms), terms.share(new.focus, old.terms)),
        terms.share(old.terms, new.terms),
    )
    if new.verbs & old.verbs and terms.share(new.terms, old.terms) * sum(new.terms.values()) >= 1:
        return True
    # 孙子住校了，不用我接了: she cuts the verb short, and the person says which errand it was.
    if old.others & pair.new.people and all(len(term) == 1 and term in old.text for term in new.terms):
        return True
    # 爬不动山: the denial splits the word.
    if len(new.terms) == 2 and "".join(new.terms) in old.terms:
        return True
    exact = all(term in new.terms for term in old.terms if terms.among(term, new.terms))
    return (
        named > 0.5
        or (named == 0.5 and len(old.terms) <= 2 and rest > 0.5)
        or (rest > 0.6 and exact and max(old.terms.values()) == 1)
    )


def _names_it(new: Clause, old: Clause, lexicon: Lexicon) -> bool:
    """手会抖日记就停掉了: her reasons, said in the same breath, are no part of what has ended."""
    if new.verbs and not any(verb in old.text for verb in new.verbs):
        return False
    denied = {term: weight for term, weight in new.denied.items() if not lexicon.has("partaking", term)}
    named = denied if sum(denied.values()) >= 1 else {**new.topic, **denied}
    # The segmenter may have cut the old fact otherwise, and 脚不泡了 turns 泡脚 round.
    spellings = ("".join(named), "".join((*denied, *new.topic)))
    spelt = lexicon.chinese and any(len(word) > 1 and word in old.text for word in spellings)
    return sum(named.values()) >= 1 and (terms.share(named, old.terms) == 1 or spelt)


def _of_a_detail(new: Clause, pair: Pair) -> bool:
    """喝咖啡不加糖了 ends the sugar and 电视不响了 the sound. Neither ends what she does."""
    lexicon = pair.new.lexicon
    if not new.denied or pair.earlier.category in (Category.DISCOMFORT, Category.SLEEP):
        return False
    # In English the first word decides: "don't forget my pills".
    denied = list(new.denied)[: None if lexicon.chinese else 1]
    known = pair.old.text if lexicon.chinese else pair.old.terms
    return not any(term in known or lexicon.has("partaking", term) for term in denied)


def _of_a_quality(new: Clause, old: Clause, pair: Pair) -> bool:
    """苹果不便宜了 is about apples, and not about her liking them."""
    found = pair.new.lexicon["denying"].search(new.text)
    if not found or pair.earlier.category not in (Category.PREFERENCE, Category.HABIT):
        return False
    what = found["what"] if pair.new.lexicon.chinese else stem(found["what"])
    describes = not pair.new.lexicon.chinese or words(what)[0].tag[0] in "abz"
    return describes and what in new.terms and what not in old.terms


def _unqualified(denial: Clause, assertion: Clause) -> bool:
    """晚上不喝茶 leaves her morning tea alone."""
    return all(
        values & assertion.quantities.get(kind, frozenset())
        for kind, values in denial.quantities.items()
        if kind in ("part", "weekday")
    )
