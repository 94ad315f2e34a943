"""Importing a previewed roster: all of its new residents, or none."""

from dataclasses import asdict
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core import clock
from core.models import Access, AuditEvent, Elder, Family, Membership, Organisation, Role, Ward
from core.people import wards
from core.roster import drafts, wording
from core.roster.models import Listing, Roster
from core.roster.reader import namesakes
from core.roster.reader.shapes import Entry, Remark

MOST_NEW_WARDS = 500
BATCH = 1000


@transaction.atomic
def enrol(membership: Membership, roster_id: UUID, *, skip_errors: bool = False) -> Roster:
    """She becomes their main caregiver, and they have agreed to nothing. A roster that adds no one is not kept."""
    lock_home(membership)
    roster = drafts.access_roster(membership, roster_id, lock=True)
    if roster.imported_at:
        return roster
    preview = drafts.preview(roster)
    _check(preview, skip_errors)
    roster.sheets, roster.imported_at, roster.added = None, clock.now(), len(preview.new)
    if not roster.added:
        Roster.objects.filter(pk=roster.pk).delete()
        return roster
    roster.save()
    roster.new_wards.set([wards.create(membership, name) for name in preview.new_wards])
    # Locked as `core.people.wards` does, so that a nurse who is leaving gains no resident.
    all_wards = membership.organisation.wards.select_for_update(no_key=True).order_by("pk")
    by_name = {namesakes.key(ward.name): ward for ward in all_wards}
    elders = [_elder(roster, entry, by_name.get(namesakes.key(entry.ward))) for entry in preview.new]
    _store(roster, elders, preview.new)
    for ward in {elder.ward for elder in elders if elder.ward}:
        wards.grant_accesses(ward)
    return roster


def lock_home(membership: Membership) -> None:
    """Two imports at once would each find the other's residents missing."""
    Organisation.objects.select_for_update(no_key=True).get(pk=membership.organisation_id)


def record(membership: Membership, action: str, elder_ids: list[UUID]) -> None:
    home, actor = membership.organisation, membership.user
    events = (AuditEvent(organisation=home, actor=actor, action=action, elder_id=elder_id) for elder_id in elder_ids)
    AuditEvent.objects.bulk_create(events, BATCH)


def _check(preview: drafts.Preview, skip_errors: bool) -> None:
    if not preview.reading.entries and Remark("no_name_column") in preview.reading.remarks:
        raise ValidationError(wording.remark(Remark("no_name_column")))
    if (errors := preview.counts["error"]) and not skip_errors:
        raise ValidationError(
            ngettext(
                "%(count)d row has an error. Mend it, or choose to leave it out.",
                "%(count)d rows have errors. Mend them, or choose to leave them out.",
                errors,
            )
            % {"count": errors}
        )
    if len(preview.new_wards) > MOST_NEW_WARDS:
        raise ValidationError(
            _("This would make more than %(limit)d wards. Check which column holds the ward.")
            % {"limit": MOST_NEW_WARDS}
        )


def _elder(roster: Roster, entry: Entry, ward: Ward | None) -> Elder:
    home = roster.member.organisation
    settings = {name: roster.choices[name] for name in drafts.SETTINGS}
    return Elder(
        organisation=home,
        family=Family(organisation=home),
        ward=ward,
        name=entry.name,
        address=entry.address,
        birth_year=int(entry.born[:4]) if entry.born else None,
        **settings | {"dialect": entry.dialect or settings["dialect"]},
    )


def _store(roster: Roster, elders: list[Elder], entries: list[Entry]) -> None:
    Family.objects.bulk_create((elder.family for elder in elders), BATCH)
    Elder.objects.bulk_create(elders, BATCH)
    Access.objects.bulk_create(
        (Access(membership=roster.member, elder=elder, role=Role.OWNER, sees_health=True) for elder in elders), BATCH
    )
    listings = (
        Listing(
            elder=elder,
            roster=roster,
            contacts=[asdict(contact) for contact in entry.contacts],
            **{name: getattr(entry, name) for name in ("name", "born", "ward", "room")},
        )
        for elder, entry in zip(elders, entries, strict=True)
    )
    Listing.objects.bulk_create(listings, BATCH)
    record(roster.member, "elder.enrolled", [elder.pk for elder in elders])
