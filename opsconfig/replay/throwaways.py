"""Elders who exist for one replay or evaluation. No alert about them is sent, and no worker takes their jobs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from uuid import uuid4

from django.db import transaction

from core import consents
from core.access import Purpose, Scope, access_elder
from core.models import Consent, Elder, Job, Membership, Organisation, User
from core.people import accounts, elders

REGIONS = {"Asia/Taipei": "TW", "Asia/Hong_Kong": "HK", "Europe/London": "GB"}
USUAL_REGIONS = {"zh-Hans": "CN", "zh-Hant": "TW", "en": "US"}


class BackgroundWorkFailed(Exception):
    pass


@contextmanager
def caregiver(label: str) -> Iterator[Membership]:
    with transaction.atomic():
        organisation = Organisation.objects.create(name=label, kind=Organisation.Kind.CARE_HOME, throwaway=True)
        user = User.objects.create_user(f"{uuid4()}@replay.invalid", name=label)
        membership = Membership.objects.create(organisation=organisation, user=user)
    try:
        yield membership
    finally:
        accounts.discard_throwaways(Organisation.objects.filter(pk=organisation.pk))


def enrol(membership: Membership, name: str, language: str, time_zone: str, agrees_to: Iterable[str]) -> Scope:
    scope = elders.enrol(
        membership,
        name=name,
        script=language,
        dialect=Elder.Dialect.ENGLISH if language == "en" else Elder.Dialect.MANDARIN,
        region=REGIONS.get(time_zone, USUAL_REGIONS[language]),
        time_zone=time_zone,
    )
    for kind in agrees_to:
        consents.grant(scope, kind, basis=Consent.Basis.OWN)
    return access_elder(membership.user, scope.elder.pk, Purpose.VIEW)


def check_jobs(membership: Membership) -> None:
    if dead := Job.objects.filter(elder__organisation=membership.organisation, state=Job.State.DEAD).first():
        raise BackgroundWorkFailed(f"{dead.kind} failed: {dead.error}")
