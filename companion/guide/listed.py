"""The topics to avoid and the people who have died, as her caregivers list them."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from companion.guide.models import Boundary
from core import audit
from core.access import Purpose, Scope, locked, refresh_live_calls
from core.errors import NotFound
from core.sources import conversations

MOST = 100


def boundaries(scope: Scope) -> QuerySet[Boundary]:
    """They are her caregivers' words, so they hold, and may be read, whatever she has consented to."""
    return Boundary.objects.filter(elder=scope.elder).order_by("created_at", "pk")


@transaction.atomic
def add(scope: Scope, kind: str, text: str) -> Boundary:
    """It holds from the next reply of a call in progress. Adding it twice is adding it once."""
    scope, text = locked(scope, Purpose.EDIT), " ".join(conversations.storable(text).split())
    if not any(character.isalnum() for character in text):
        raise ValidationError({"text": _("Write a word or a name.")})
    if known := boundaries(scope).filter(kind=kind, text=text).first():
        return known
    if boundaries(scope).count() >= MOST:
        raise ValidationError({"text": _("The list holds %(most)d at most. Remove one first.") % {"most": MOST}})
    boundary = Boundary.objects.create(elder=scope.elder, kind=kind, text=text, added_by=scope.user)
    audit.record(scope, "boundary.added", boundary)
    refresh_live_calls(scope.elder)
    return boundary


@transaction.atomic
def remove(scope: Scope, boundary_id: UUID) -> None:
    scope = locked(scope, Purpose.EDIT)
    if (boundary := boundaries(scope).filter(pk=boundary_id).first()) is None:
        raise NotFound
    audit.record(scope, "boundary.removed", boundary)
    boundary.delete()
