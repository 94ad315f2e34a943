"""Recording and withdrawing consent. `core.access` enforces it."""

from django.db import transaction

from core import audit, clock
from core.access import Purpose, Scope, locked, refresh_live_calls
from core.models import Consent


def standing(scope: Scope) -> dict[str, Consent]:
    consents = scope.elder.consents.filter(withdrawn_at=None).select_related("recorded_by")
    return {consent.kind: consent for consent in consents}


@transaction.atomic
def grant(scope: Scope, kind: str, *, basis: str) -> Consent:
    scope = locked(scope, Purpose.MANAGE)
    if consent := standing(scope).get(kind):
        return consent
    consent = Consent(elder=scope.elder, kind=kind, basis=basis, recorded_by=scope.user)
    consent.clean_fields(exclude=["withdrawn_at", "withdrawn_by"])
    consent.save()
    if kind == Consent.Kind.CONVERSATIONS:
        # What she said before she agreed must not be kept by way of a reply.
        refresh_live_calls(scope.elder)
    audit.record(scope, "consent.granted", consent, kind=kind, basis=basis)
    return consent


@transaction.atomic
def withdraw(scope: Scope, kind: str) -> None:
    scope = locked(scope, Purpose.MANAGE)
    if consent := standing(scope).get(kind):
        consent.withdrawn_at, consent.withdrawn_by = clock.now(), scope.user
        consent.save()
        refresh_live_calls(scope.elder)
        audit.record(scope, "consent.withdrawn", consent, kind=kind)
