"""A caregiver's "mend this name everywhere", and taking it back."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core import audit
from core.access import Purpose, Scope, locked, refresh_live_calls
from core.errors import NotFound
from core.models import Elder, SourceKind, Turn
from core.sources import conversations, overlays
from memory import changes
from memory.graph import growing, kinship, mending
from memory.graph.models import MAX_NAME, Alias, Edge, Entity, Mend
from providers.text import fold

MOST_MENDS = 100
SHORTEST_NAME = 2
CONTEXT = 16


def mends(scope: Scope) -> QuerySet[Mend]:
    kept = Mend.objects.filter(elder=scope.elder).order_by("-created_at")
    return kept if scope.sees_words else kept.none()


def proposed(scope: Scope, wrong: str, right: str) -> Mend:
    """Checked, and not saved."""
    names = {"wrong": conversations.storable(wrong), "right": conversations.storable(right)}
    for field, name in names.items():
        if not (SHORTEST_NAME <= len(name) <= MAX_NAME and name.isprintable() and name[0].isalpha()):
            raise ValidationError({field: _("Write a name of 2 to %(limit)d characters.") % {"limit": MAX_NAME}})
    if names["wrong"] == names["right"]:
        raise ValidationError({"right": _("The two are the same.")})
    if len(kinship.synonyms(kinship.key(names["wrong"]))) > 1:
        raise ValidationError({"wrong": _("That is a relation, not a name. Merge the two people instead.")})
    if not scope.sees_words:
        raise ValidationError(_("Names can be mended only while conversations are kept and shared with family."))
    return Mend(elder=scope.elder, written_by=str(scope.user)[:60], **names)


def occurrences(scope: Scope, mend: Mend) -> list[tuple[str, str, str]]:
    """Each place in her conversations that would change, with the words before and after it, newest first."""
    turns = scope.turns().exclude(kind=SourceKind.OBSERVATION)
    holding = turns.filter(text__contains=mend.wrong) | turns.filter(marks__replacement=mend.wrong)
    return [
        (text[max(start - CONTEXT, 0) : start], text[start:end], text[end : end + CONTEXT])
        for text in map(overlays.shown, holding.distinct().order_by("-said_at"))
        for start, end in mending.places(text, mend)
    ]


@transaction.atomic
def mend_name(scope: Scope, wrong: str, right: str) -> Mend:
    scope = locked(scope, Purpose.EDIT)
    mend = proposed(scope, wrong, right)
    if mends(scope).count() >= MOST_MENDS:
        raise ValidationError(_("No more than %(limit)d names can be mended.") % {"limit": MOST_MENDS})
    _follow_earlier(mend)
    mend.save()
    for turn in Turn.objects.filter(conversation__elder=scope.elder, text__contains=mend.wrong):
        mending.lay_over(turn, [mend])
    for row in mending.holding(scope.elder, mend.wrong):
        mending.reword(row, mend)
    _move_entities(scope.elder, fold(mend.wrong), fold(mend.right))
    _finish(scope, "name.mended", mend)
    return mend


@transaction.atomic
def undo(scope: Scope, mend_id: UUID) -> None:
    """What was made from the mended turns gets the heard name back; where the name was heard rightly, it stays."""
    scope = locked(scope, Purpose.EDIT)
    mend = mends(scope).filter(pk=mend_id).first()
    if mend is None:
        raise NotFound
    marks = mending.marks_of(mend)
    back = Mend(wrong=mend.right, right=mend.wrong)
    for row in mending.holding(scope.elder, mend.right):
        if row.spans.filter(turn__marks__in=marks).exists():
            mending.reword(row, back)
    marks.delete()
    growing.start_over(scope.elder)
    _finish(scope, "name.unmended", mend)
    mend.delete()


def _follow_earlier(mend: Mend) -> None:
    """A name that was mended before, to or from this one, now ends at the new spelling."""
    for earlier in mending.standing(mend.elder):
        if earlier.wrong in (mend.wrong, mend.right):
            mending.marks_of(earlier).delete()
            earlier.delete()
        elif earlier.right == mend.wrong:
            mending.marks_of(earlier).update(replacement=mend.right)
            earlier.right = mend.right
            earlier.save()


def _move_entities(elder: Elder, wrong: str, right: str) -> None:
    misheard = Entity.objects.filter(elder=elder, key=wrong, kind__in=[Entity.Kind.NAME, Entity.Kind.PLACE])
    for entity in misheard if wrong != right else ():
        kept = Entity.objects.filter(elder=elder, kind=entity.kind, key=right).first()
        if kept is None:
            entity.key = right
            entity.save()
            continue
        for edge in entity.edges.all():
            joined = Edge.objects.get_or_create(
                entity=kept, theme=edge.theme, defaults={"weighed_at": edge.weighed_at}
            )[0]
            joined.weight, joined.trimmed = joined.weight + edge.weight, joined.trimmed + edge.trimmed
            joined.save()
            edge.evidence.update(edge=joined)
        Alias.objects.filter(entity=entity).update(entity=kept)
        Alias.objects.filter(same_as=entity).update(same_as=kept)
        entity.delete()


def _finish(scope: Scope, action: str, mend: Mend) -> None:
    refresh_live_calls(scope.elder)
    changes.note(scope.elder)
    audit.record(scope, action, mend)
