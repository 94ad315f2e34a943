"""Taking an import back. It removes what the roster made, and never what someone has said or done since."""

from dataclasses import dataclass
from uuid import UUID

from django.apps import apps
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from core.access import Purpose, elders_of
from core.custody import ledger
from core.models import Access, Conversation, Elder, Family, Job, Membership, Visit, Ward
from core.roster import drafts, enrolling
from core.roster.models import Listing, Roster

MADE_UNASKED = (Access, Listing, Visit, Job)
"""A row in any other table that names her means that she is in use, so a new table is safe without being listed."""


@dataclass(frozen=True)
class Staying:
    id: UUID
    name: str
    has_talked: bool


@dataclass(frozen=True)
class Undoing:
    removed: int
    staying: list[Staying]


def foresee(roster: Roster) -> Undoing:
    unused = _unused(roster)
    return Undoing(len(unused), _staying(roster, unused))


@transaction.atomic
def undo(membership: Membership, roster_id: UUID) -> Undoing:
    """For a draft, there is only the draft to remove."""
    enrolling.lock_home(membership)
    roster = drafts.access_roster(membership, roster_id, lock=True)
    # A full lock also holds off a new row that would name her.
    list(_added(roster).select_for_update(of=["self"]).order_by("pk").values_list("pk"))
    unused = _unused(roster)
    undoing = Undoing(len(unused), _staying(roster, unused))
    doomed = list(Elder.objects.filter(pk__in=unused).select_related("organisation"))
    ledger.record_each("elder", doomed)
    enrolling.record(membership, "elder.erased", unused)
    Elder.objects.filter(pk__in=unused).delete()
    Family.objects.filter(pk__in=[elder.family_id for elder in doomed], elders=None).delete()
    _unused_wards(roster).delete()
    ledger.record_removal(None, roster)
    roster.delete()
    return undoing


def _added(roster: Roster) -> QuerySet[Elder]:
    return Elder.objects.filter(listing__roster=roster)


def _unused(roster: Roster) -> list[UUID]:
    relatives = Access.objects.filter(elder=OuterRef("pk"), ward=None).exclude(membership=roster.member)
    hers = _added(roster).filter(~Exists(relatives), pk__in=elders_of(roster.member.user, Purpose.MANAGE))
    unused = set(hers.values_list("pk", flat=True))
    for table in set(apps.get_models()) - set(MADE_UNASKED):
        for field in table._meta.fields:
            if field.related_model is Elder:
                naming = table._default_manager.filter(**{f"{field.name}__listing__roster": roster})
                unused -= set(naming.order_by().values_list(field.attname, flat=True).distinct())
    return sorted(unused)


def _staying(roster: Roster, unused: list[UUID]) -> list[Staying]:
    """By the roster's name for her, which the importer may know though the family has since taken over."""
    talked = Exists(Conversation.objects.filter(elder=OuterRef("elder")))
    listings = roster.listings.exclude(elder__in=unused).annotate(talked=talked).order_by("-talked", "name")
    return [Staying(*row) for row in listings.values_list("elder", "name", "talked")]


def _unused_wards(roster: Roster) -> QuerySet[Ward]:
    colleagues = Membership.objects.filter(~Q(pk=roster.member_id), wards=OuterRef("pk"))
    unused = Ward.objects.filter(~Exists(colleagues), pk__in=roster.new_wards.all())
    for table in apps.get_models():
        for field in table._meta.fields:
            if field.related_model is Ward:
                unused = unused.exclude(Exists(table._default_manager.filter(**{field.name: OuterRef("pk")})))
    return unused
