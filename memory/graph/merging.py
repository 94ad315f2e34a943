"""A caregiver says that two people are one, that one is two, or that an entry does not belong."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from core import audit
from core.access import Purpose, Scope, locked, refresh_live_calls
from core.errors import NotFound
from memory.graph import reading
from memory.graph.models import Alias, Entity


@transaction.atomic
def merge(scope: Scope, person_id: UUID, other_id: UUID) -> None:
    scope = locked(scope, Purpose.EDIT)
    everyone = reading.people(scope)
    person, other = reading.among(everyone, person_id), reading.among(everyone, other_id)
    if person is other:
        raise ValidationError({"other_id": _("Choose someone else.")})
    both = [*person.entities, *other.entities]
    Alias.objects.filter(entity__in=both, same_as__in=both, apart=True).delete()
    alias = Alias.objects.create(
        elder=scope.elder, entity=other.entities[0], same_as=person.entities[0], written_by=str(scope.user)[:60]
    )
    refresh_live_calls(scope.elder)
    audit.record(scope, "person.merged", alias)


@transaction.atomic
def part(scope: Scope, person_id: UUID, word_id: UUID) -> None:
    """One of the person's words becomes someone of its own, whatever she says later."""
    scope = locked(scope, Purpose.EDIT)
    person = reading.among(reading.people(scope), person_id)
    rest = [entity for entity in person.entities if entity.pk != word_id]
    if word_id not in person.words or not rest:
        raise ValidationError({"word_id": _("Choose one of this person’s other names.")})
    decided = {"elder": scope.elder, "written_by": str(scope.user)[:60]}
    Alias.objects.filter(Q(entity=word_id) | Q(same_as=word_id), apart=False).exclude(written_by="").delete()
    Alias.objects.bulk_create(Alias(entity_id=word_id, same_as=entity, apart=True, **decided) for entity in rest)
    # The word may have been all that held the others together.
    Alias.objects.bulk_create(Alias(entity=entity, same_as=rest[0], **decided) for entity in rest[1:])
    refresh_live_calls(scope.elder)
    audit.record(scope, "person.parted")


@transaction.atomic
def dismiss(scope: Scope, entity_id: UUID) -> None:
    """For a word that was taken for a name, or a stranger. Only the entry goes: her words and memories stay."""
    scope = locked(scope, Purpose.EDIT)
    Entity.objects.filter(pk=reading.among(reading.nodes(scope), entity_id).id).update(dismissed=True)
    audit.record(scope, "entity.dismissed")


def dismissed(scope: Scope) -> dict[UUID, str]:
    shown = reading.evidence(scope).filter(edge__entity__elder=scope.elder, edge__entity__dismissed=True)
    return dict(shown.order_by("word").values_list("edge__entity", "word").distinct())


@transaction.atomic
def restore(scope: Scope, entity_id: UUID) -> None:
    scope = locked(scope, Purpose.EDIT)
    if not Entity.objects.filter(elder=scope.elder, pk=entity_id).update(dismissed=False):
        raise NotFound
    audit.record(scope, "entity.restored")
