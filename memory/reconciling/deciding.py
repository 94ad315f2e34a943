"""Storing a proposal: as evidence, as a new version, for review, or beside what is known."""

from collections.abc import Sequence

from core.access import Scope
from core.models import Span
from core.sources import conversations
from memory import history, keys
from memory.models import Memory, Verdict
from memory.reconciling import aliases, rewording
from memory.reconciling.comparing import Kind, Reason, Relation, claim_of, compare
from memory.reconciling.corrections import IN_ITS_PLACE
from memory.reconciling.signals import CORRECTED

Status, Doubt = Memory.Status, Memory.Doubt
Found = list[tuple[Memory, Relation]]
CLEARLY_SURER = 0.25
"""A lead in confidence that outweighs being later, between sources other than her."""


def reconcile(scope: Scope, new: Memory, spans: Sequence[Span], *, only_changes: bool = False) -> bool:
    """Whether anything was stored. With `only_changes`, a fact that undoes no other is dropped."""
    known, names = _known(scope, new)
    related = [(old, relation) for old in known if (relation := compare(old, new, names))]
    repeats = [old for old, relation in related if relation.kind == Kind.DUPLICATE]
    repeats.sort(key=lambda old: old.status == Status.SUPERSEDED)
    undone = _undone(new, spans, related)
    if only_changes and all(relation.reason == Reason.FULLER for _old, relation in undone):
        return False
    if not new.category:
        rewording.adopt(scope, new, undone[0][0])
    for old in repeats:
        outdone = (old.authority < new.authority and not old.written_by) or (
            old.doubt == Doubt.MISHEARD and not new.doubt
        )
        if old.status != Status.SUPERSEDED and outdone:
            undone.append((old, Relation(Kind.UPDATE, Reason.REPEATED)))
        elif old.status != Status.SUPERSEDED or (new.said_at <= old.said_at and not _moved_on(old, new, undone)):
            _add_evidence(old, new, spans)
            if old.status == Status.ACTIVE and not new.doubt and new.authority >= old.authority:
                _displace(
                    scope, old, [(o, r) for o, r in undone if r.reason != Reason.FULLER and _wins(scope, new, o, r)]
                )
            return True
    if overruled := _overruled(new, known):
        new.status, new.doubt = Status.SUPERSEDED, ""
        _save(new, spans)
        _note(overruled[0], new, overruled[1])
        return True
    # A slip that was put right may be made again, by her or by the recogniser.
    mended = [] if new.change == CORRECTED else _mendings(repeats, known)
    undone += [(old, Relation(Kind.CONTRADICTION, Reason.DIFFERS)) for old in mended if old not in dict(undone)]
    if undone:
        spans = rewording.complete(new, spans, undone[0][0])
        _contest(scope, new, spans, undone, doubted=bool(mended) or _is_ambiguous(undone, related))
    else:
        _save(new, spans)
        _note(new, None, Relation(Kind.UNRELATED, Reason.NEW))
    return True


def _known(scope: Scope, new: Memory) -> tuple[list[Memory], aliases.Aliases]:
    """What it may bear on, under any name for the people in it."""
    near = keys.neighbours(scope, new)
    text = claim_of(new).text
    names = aliases.find(old.content for old in near if old.status == Status.ACTIVE)
    names = frozenset((name, kin) for name, kin in names if name in text or kin in text)
    # Two grandsons are both 孙子.
    names = frozenset(alias for alias in names if sum(kin == alias[1] for _name, kin in names) == 1)
    near = keys.neighbours(scope, new, names) if names else near
    return [old for old in near if not old.valid_until or old.valid_until > new.said_at], names


def _mendings(repeats: Sequence[Memory], known: Sequence[Memory]) -> list[Memory]:
    """The standing corrections of any of `repeats`."""
    replaced = {old for old in repeats if old.status == Status.SUPERSEDED}
    fixes = [old for old in known if old.status == Status.ACTIVE and (old.confirmed_at or old.change == CORRECTED)]
    return [fix for fix in fixes if replaced and replaced & set(history.ancestors(fix))]


def _moved_on(old: Memory, new: Memory, undone: Found) -> bool:
    """Within one import every turn has one time, and she may come back to what she first said."""
    return new.said_at == old.said_at and new.change == CORRECTED and bool(undone)


def _undone(new: Memory, spans: Sequence[Span], related: Found) -> Found:
    found = [
        (old, relation)
        for old, relation in related
        if relation.kind != Kind.DUPLICATE
        and old.status != Status.SUPERSEDED
        and (old.said_at <= new.said_at or old.authority < new.authority)
        and not (relation.reason == Reason.FULLER and (new.doubt or old.authority > new.authority or old.confirmed_at))
        and not _same_breath(old, new, spans, relation)
        and not _said_afterwards(old, new, spans)
    ]
    if sure := [pair for pair in found if pair[1].likeness == 1]:
        return sure
    return sorted(found, key=lambda pair: -pair[1].likeness)[:1]


def _is_ambiguous(undone: Found, related: Found) -> bool:
    """The word that she takes back stands in two memories, and nothing says which she means."""
    fitting = [old for old, relation in related if relation.likeness == IN_ITS_PLACE and old.status == Status.ACTIVE]
    return len(fitting) > 1 and undone[0][1].likeness < 1


def _said_afterwards(old: Memory, new: Memory, spans: Sequence[Span]) -> bool:
    """Within one import every turn has one time, so their order decides."""
    if not (new.provisional and old.said_at == new.said_at):
        return False
    last = max((span.turn for span in spans), key=lambda turn: (turn.said_at, turn.sequence))
    return old.spans.filter(turn__conversation=last.conversation_id, turn__sequence__gt=last.sequence).exists()


def _same_breath(old: Memory, new: Memory, spans: Sequence[Span], relation: Relation) -> bool:
    """搬到浑南了 and 现在住三楼, told together, are two sides of one change."""
    if relation.reason == Reason.FULLER:
        return False
    if old.spans.filter(turn__in=[span.turn_id for span in spans]).exists():
        return relation.likeness < 1 or bool(old.change) or not new.change
    together = old.change and new.change != CORRECTED and relation.reason != Reason.CANCELLED
    return bool(together) and old.spans.filter(turn__conversation=spans[0].turn.conversation_id).exists()


def _overruled(new: Memory, known: Sequence[Memory]) -> tuple[Memory, Relation] | None:
    """It is read late, and something that she said since has already undone it."""
    for later in reversed(known):
        since = later.said_at > new.said_at and later.authority >= new.authority
        if (since or (later.written_by and later.created_at > new.said_at)) and later.status != Status.REVIEW:
            relation = compare(new, later)
            if relation and relation.kind != Kind.DUPLICATE and (relation.likeness == 1 or not later.replaces_id):
                return later, relation
    return None


def _contest(scope: Scope, new: Memory, spans: Sequence[Span], undone: Found, *, doubted: bool) -> None:
    first = undone[0][0]
    if new.authority == Memory.Authority.OBSERVED and first.authority > new.authority:
        new.status, new.doubt = Status.SUPERSEDED, ""
        _save(new, spans)
        _note(first, new, Relation(Kind.CONTRADICTION, Reason.OUTRANKED))
        return
    new.replaces, new.version = first, first.version + 1
    if not new.doubt and (doubted or not all(_wins(scope, new, old, relation) for old, relation in undone)):
        new.status, new.doubt = Status.REVIEW, Doubt.CONTRADICTION
    if new.category == first.category == Memory.Category.PLAN and not new.happened_from:
        new.valid_until = first.valid_until or new.valid_until
    _save(new, spans)
    if new.status == Status.ACTIVE:
        _displace(scope, new, undone)
    else:
        for old, relation in undone:
            _note(new, old, relation)


def _wins(scope: Scope, new: Memory, old: Memory, relation: Relation) -> bool:
    if relation.reason in (Reason.FULLER, Reason.REPEATED) and old.doubt != Doubt.MISHEARD:
        return True
    if new.authority == Memory.Authority.HERS:
        unopposed = relation.reason == Reason.REPEATED and not old.replaces_id
        return unopposed or not scope.elder.needs_memory_support
    if old.written_by or old.confirmed_at or new.authority != old.authority:
        return new.authority > old.authority and not (old.written_by or old.confirmed_at)
    return new.confidence > old.confidence - CLEARLY_SURER


def _displace(scope: Scope, new: Memory, undone: Found) -> None:
    """Her words are used at once. A person's edit, or a fact that cannot change, waits with them for review."""
    for old, relation in undone:
        _note(new, old, relation)
        if old.written_by or relation.reason == Reason.DIFFERS:
            old.status = Status.REVIEW
            old.doubt = new.doubt = Doubt.CONTRADICTION
            new.save(update_fields=["doubt"])
        else:
            old.status, old.doubt = Status.SUPERSEDED, ""
            _keep_remainder(scope, old, new, relation)
        old.save(update_fields=["status", "doubt", "updated_at"])


def _keep_remainder(scope: Scope, old: Memory, new: Memory, relation: Relation) -> None:
    """Giving up coffee does not take the tea that she named in the same sentence."""
    content, clauses = rewording.remainder(old, relation.clauses)
    if all(clause in new.content for clause in clauses):
        return
    kept = ("type", "category", "touches_health", "about", "subject", "confidence", "importance", "authority")
    rest = Memory(elder=scope.elder, content=content, said_at=old.said_at, valid_until=old.valid_until, replaces=old)
    for name in kept:
        setattr(rest, name, getattr(old, name))
    rest.version = old.version + 1
    cited = list(old.spans.select_related("turn__conversation"))
    narrowed = [
        conversations.cite(scope, span.turn, at, at + len(clause))
        for span in cited
        for clause in clauses
        if (at := span.turn.text.find(clause, span.start, span.end)) >= 0
    ]
    _save(rest, narrowed or cited)
    _note(rest, old, Relation(Kind.UPDATE, Reason.REMAINDER))


def _add_evidence(old: Memory, new: Memory, spans: Sequence[Span]) -> None:
    if new.doubt:
        return
    old.spans.add(*spans)
    if new.authority >= old.authority and new.said_at > old.said_at:
        old.said_at = new.said_at
        if old.valid_until and new.valid_until and old.category != Memory.Category.PLAN:
            old.valid_until = max(old.valid_until, new.valid_until)
        old.keys.update(said_at=old.said_at)
    old.confidence = 1 - (1 - old.confidence) * (1 - new.confidence / 2)
    old.importance = max(old.importance, new.importance)
    old.save()
    _note(old, None, Relation(Kind.DUPLICATE, Reason.REPEATED))


def _save(memory: Memory, spans: Sequence[Span]) -> None:
    memory.save()
    memory.spans.add(*spans)
    keys.index([memory])


def _note(memory: Memory, earlier: Memory | None, relation: Relation) -> None:
    Verdict.objects.create(
        elder_id=memory.elder_id, memory=memory, earlier=earlier, kind=relation.kind, reason=relation.reason
    )
