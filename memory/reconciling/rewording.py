"""Making a version that reads alone, out of her words in this one and the last."""

from collections.abc import Sequence

from core.access import Scope
from core.models import Span
from memory.expiry import place_in_time
from memory.models import Memory
from memory.reconciling.claims import Clause
from memory.reconciling.comparing import claim_of
from memory.reconciling.corrections import in_its_place, is_fragment
from memory.reconciling.signals import CORRECTED, contrast_in
from providers.text import fold


def complete(new: Memory, spans: Sequence[Span], old: Memory) -> Sequence[Span]:
    """不是苏州，是常州 becomes the earlier sentence with one word changed. Returns the spans that it then cites."""
    wrong, right = _swap(new, old)
    at = fold(old.content).find(fold(wrong))
    if not (wrong and right) or at < 0 or old.written_by:
        return spans
    new.content = old.content[:at] + right + old.content[at + len(wrong) :]
    new.withdrawn = wrong
    for name in ("type", "category", "about", "subject", "importance"):
        setattr(new, name, getattr(old, name))
    new.touches_health |= old.touches_health
    return [*spans, *old.spans.all()]


def _swap(new: Memory, old: Memory) -> tuple[str, str]:
    if is_fragment(new):
        return contrast_in(new.content)
    if new.change == CORRECTED and (right := in_its_place(old, new)):
        return new.withdrawn, right
    claim = claim_of(new)
    # 叫小兰, in answer to a reply that gave the wrong name.
    if new.about == Memory.About.OTHER and fold(new.subject) not in fold(new.content) and len(claim.clauses) == 1:
        for clause in claim_of(old).clauses:
            for slot in clause.slots.keys() & claim.clauses[0].slots.keys():
                right = claim.clauses[0].slots[slot]
                if (at := fold(new.content).find(right)) >= 0 and not claim.has("changed"):
                    return clause.slots[slot], new.content[at : at + len(right)]
    return "", ""


def remainder(old: Memory, fallen: Sequence[Clause]) -> tuple[str, list[str]]:
    """What is left of it that can stand alone, and the clauses of which that is made."""
    claim = claim_of(old)
    gone = {term for clause in fallen for term in clause.terms}
    lost = {clause.place for clause in fallen}
    kept: list[Clause] = []
    for place, clause in enumerate(claim.clauses if fallen else ()):
        stands = claim.lexicon["independent"].match(clause.text) or (place == 0 and (clause.slots or clause.verbs))
        if place not in lost and stands and clause.terms and not gone & clause.terms.keys():
            kept.append(clause)
    if not kept:
        return "", []
    content = ("，" if claim.lexicon.chinese else ", ").join(clause.original for clause in kept)
    if kept[0].who and not any(person.word in kept[0].text for person in kept[0].who):
        if not (old.subject and claim.lexicon.chinese):
            return "", []
        content = old.subject + content
    return content, [clause.original for clause in kept]


def adopt(scope: Scope, new: Memory, old: Memory) -> None:
    """Words that no extractor has read take the kind of the memory that they undo."""
    new.type, new.category, new.importance = old.type, old.category, old.importance
    new.touches_health |= old.touches_health
    if new.about == old.about:
        new.subject = old.subject
    said_at = new.said_at.astimezone(scope.elder.zone)
    place_in_time(new, "", said_at, passing=old.valid_until is not None)
