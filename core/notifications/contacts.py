"""Keeping an elder's list of contacts. Everyone who can see her can read it; her main caregivers change it."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Prefetch, QuerySet
from django.utils.translation import gettext as _

from core import audit
from core.access import Purpose, Scope, locked
from core.custody import ledger
from core.errors import NotFound
from core.models import User
from core.notifications import deliveries, notices, reach, vault
from core.notifications.details import Details
from core.notifications.models import Channel, Contact, Delivery, Failure, Notice
from core.people.throttle import Limit

MOST_CONTACTS = 10
MOST_CHANNELS = 5
FIELDS = ("name", "relation", "language", "for_emergencies", "for_safeguarding", "user")
TESTS = Limit("contact tests", 20, timedelta(hours=1))


def listed(scope: Scope) -> QuerySet[Contact]:
    testing = Delivery.objects.filter(
        channel=OuterRef("pk"), notice__event=deliveries.TEST, state=Delivery.State.WAITING
    )
    channels = Prefetch("channels", Channel.objects.annotate(is_being_tested=Exists(testing)))
    return Contact.objects.filter(elder=scope.elder).prefetch_related(channels)


def access_contact(scope: Scope, contact_id: UUID) -> Contact:
    if contact := listed(scope).filter(pk=contact_id).first():
        return contact
    raise NotFound


def possible_users(scope: Scope) -> QuerySet[User]:
    return User.objects.filter(memberships__accesses__elder=scope.elder).order_by("name")


@transaction.atomic
def add(scope: Scope, **fields: Any) -> Contact:
    scope = locked(scope, Purpose.MANAGE)
    if listed(scope).count() >= MOST_CONTACTS:
        raise ValidationError(_("There can be %(limit)d contacts at most.") % {"limit": MOST_CONTACTS})
    last = listed(scope).aggregate(last=Max("position"))["last"] or 0
    return _save(scope, Contact(elder=scope.elder, position=last + 1), fields, "contact.added")


@transaction.atomic
def change(scope: Scope, contact_id: UUID, **fields: Any) -> Contact:
    scope = locked(scope, Purpose.MANAGE)
    return _save(scope, access_contact(scope, contact_id), fields, "contact.changed")


@transaction.atomic
def move(scope: Scope, contact_id: UUID, place: int) -> None:
    """`place` counts from 1. One past either end is taken as that end."""
    scope = locked(scope, Purpose.MANAGE)
    moved = access_contact(scope, contact_id)
    ordered = [contact for contact in listed(scope) if contact != moved]
    ordered.insert(max(place, 1) - 1, moved)
    for position, contact in enumerate(ordered, 1):
        contact.position = position
    Contact.objects.bulk_update(ordered, ["position"])
    audit.record(scope, "contact.changed", moved)


@transaction.atomic
def remove(scope: Scope, contact_id: UUID) -> None:
    scope = locked(scope, Purpose.MANAGE)
    contact = access_contact(scope, contact_id)
    notices.cancel(Delivery.objects.filter(channel__contact=contact, notice__confidential=False))
    audit.record(scope, "contact.removed", contact)
    ledger.record_removal(scope.elder, contact)
    contact.delete()


@transaction.atomic
def add_channel(scope: Scope, contact_id: UUID, means: str, form: Details) -> tuple[Channel, str]:
    """The form is valid. With the channel comes a webhook's signing secret, which cannot be had again."""
    scope = locked(scope, Purpose.MANAGE)
    contact, details = access_contact(scope, contact_id), form.details()
    if means in reach.unavailable_means():
        raise ValidationError(Failure.NO_SERVICE.label)
    if len(contact.channels.all()) >= MOST_CHANNELS:
        raise ValidationError(_("A contact can be reached in %(limit)d ways at most.") % {"limit": MOST_CHANNELS})
    channel = Channel.objects.create(contact=contact, means=means, label=form.label(), details=vault.lock(details))
    audit.record(scope, "channel.added", channel)
    return channel, details["secret"] if "url" in details else ""


@transaction.atomic
def remove_channel(scope: Scope, contact_id: UUID, channel_id: UUID) -> None:
    scope = locked(scope, Purpose.MANAGE)
    if not (channel := access_contact(scope, contact_id).channels.filter(pk=channel_id).first()):
        raise NotFound
    notices.cancel(channel.deliveries.filter(notice__confidential=False))
    audit.record(scope, "channel.removed", channel)
    ledger.record_removal(scope.elder, channel)
    channel.delete()


def send_test(scope: Scope, contact_id: UUID) -> None:
    """It goes the way that an alert would, and each channel then shows how it went."""
    scope.require(Purpose.CARE)
    if not access_contact(scope, contact_id).channels.all():
        raise ValidationError(_("Add a way to reach this contact first."))
    TESTS.spend(scope.user and scope.user.pk)

    def wording() -> tuple[str, str]:
        body = _("This is only a test. If %(name)s tells Weilu of an emergency, you will hear of it this way.")
        return _("A test message"), body % {"name": scope.elder.name}

    with transaction.atomic():
        contact = access_contact(locked(scope, Purpose.CARE), contact_id)
        notice = Notice(elder=scope.elder, event=deliveries.TEST)
        notices.queue(notice, wording, [(timedelta(0), list(contact.channels.all()))])
        audit.record(scope, "contact.tested", contact)


def _save(scope: Scope, contact: Contact, fields: dict[str, Any], action: str) -> Contact:
    for name in fields.keys() & {*FIELDS, "user_id"}:
        setattr(contact, name, fields[name])
    contact.name = " ".join(contact.name.split())
    if not (contact.for_emergencies or contact.for_safeguarding):
        raise ValidationError({"for_emergencies": _("Choose at least one thing to tell this contact about.")})
    if (
        fields.keys() & {"user", "user_id"}
        and contact.user_id
        and not possible_users(scope).filter(pk=contact.user_id).exists()
    ):
        raise ValidationError({"user": _("Choose someone who can see these pages.")})
    contact.full_clean()
    contact.save()
    audit.record(scope, action, contact)
    return contact
