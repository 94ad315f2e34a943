"""Recording and withdrawing consent. `core.access` enforces it."""

from django.db import transaction

from core import audit, clock
from core.access import Purpose, Scope, locked, refresh_live_calls
from core.custody import ledger
from core.models import Consent


def standing(scope: Scope) -> dict[str, Consent]:
    consents = scope.elder.consents.filter(withdrawn_at=None).select_related("recorded_by")
    return {consent.kind: consent for consent in consents}


def withdrawn_by_her(scope: Scope) -> set[str]:
    """The kinds on which the last word was her own no."""
    latest = dict(scope.elder.consents.order_by("created_at").values_list("kind", "withdrawn_on_her_page"))
    return {kind for kind, by_her in latest.items() if by_her}


@transaction.atomic
def grant(scope: Scope, kind: str, *, basis: str) -> Consent:
    """A main caregiver records her agreement, or decides as her representative."""
    scope = locked(scope, Purpose.MANAGE)
    given_by = scope.elder.name if basis == Consent.Basis.OWN else str(scope.user)[:60]
    return _grant(scope, Consent(elder=scope.elder, kind=kind, basis=basis, given_by=given_by, recorded_by=scope.user))


@transaction.atomic
def grant_herself(scope: Scope, kind: str) -> Consent:
    elder = (scope := locked(scope, Purpose.CONVERSE)).elder
    return _grant(
        scope, Consent(elder=elder, kind=kind, basis=Consent.Basis.OWN, given_by=elder.name, on_her_page=True)
    )


@transaction.atomic
def withdraw(scope: Scope, kind: str) -> None:
    _withdraw(locked(scope, Purpose.MANAGE), kind)


@transaction.atomic
def withdraw_herself(scope: Scope, kind: str) -> None:
    _withdraw(locked(scope, Purpose.CONVERSE), kind)


def _grant(scope: Scope, consent: Consent) -> Consent:
    if existing := standing(scope).get(consent.kind):
        return existing
    consent.clean_fields(exclude=["recorded_by", "withdrawn_at", "withdrawn_by"])
    consent.save()
    if consent.kind == Consent.Kind.CONVERSATIONS:
        # What she said before she agreed must not be kept by way of a reply.
        refresh_live_calls(scope.elder)
    audit.record(scope, "consent.granted", consent, kind=consent.kind, basis=consent.basis)
    return consent


def _withdraw(scope: Scope, kind: str) -> None:
    if consent := standing(scope).get(kind):
        consent.withdrawn_at, consent.withdrawn_by = clock.now(), scope.user
        consent.withdrawn_on_her_page = scope.user is None
        consent.save()
        ledger.record_change(
            scope.elder, consent, withdrawn_at=consent.withdrawn_at, withdrawn_on_her_page=consent.withdrawn_on_her_page
        )
        refresh_live_calls(scope.elder)
        audit.record(scope, "consent.withdrawn", consent, kind=kind)
