"""A caregiver says that two people are one, or that one is two."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from core import audit
from core.access import Purpose, Scope, locked, refresh_live_calls
from memory.graph import reading
from memory.graph.models import Alias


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
