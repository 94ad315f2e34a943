"""Who has an identity in Viking, and noticing that her records must be looked at again."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from core import clock
from core.custody import ledger
from core.models import Consent, Elder
from memory.viking import pacing
from memory.viking.models import Identity, Pace, Record
from providers.viking import port
from providers.viking.settings import Store

NEEDED = (Consent.Kind.CONVERSATIONS, Consent.Kind.PROVIDERS)
ENROLLED_AT_ONCE = 500
KEEP_DELETED = timedelta(days=30)


def changed(elder: Elder) -> None:
    """Call it in the transaction that makes the change. Also with Viking off, which may be switched on again."""
    _replan(Identity.objects.filter(elder=elder))


def catch_up(store: Store) -> None:
    """With what no one announces: a consent that was given, and a setting that was changed."""
    standing = Consent.objects.filter(withdrawn_at=None)
    if not store.leaving:
        agreed = [Exists(standing.filter(elder=OuterRef("pk"), kind=kind)) for kind in NEEDED]
        known = Exists(Identity.objects.filter(elder=OuterRef("pk")))
        _enrol(Elder.objects.filter(*agreed, ~known, organisation__throwaway=False))
    since = standing.filter(elder=OuterRef("elder"), created_at__gt=OuterRef("planned_at"))
    _replan(Identity.objects.filter(Exists(since), changes=F("planned")))
    if (outdated := Identity.objects.exclude(setup=store.setup)).exists():
        recheck(outdated, setup=store.setup)


def recheck(identities: QuerySet[Identity], **fields: object) -> None:
    """Believe nothing: plan afresh, try at once, and compare everything with Viking. It is pending until then."""
    now = clock.now()
    Record.objects.filter(identity__in=identities, next_try_at__gt=now).update(next_try_at=now)
    Pace.objects.filter(lane=pacing.PAUSE).delete()
    afresh = {"surveyed_at": None, "survey_at": now, "survey_began_at": None, "survey_cursor": None}
    identities.update(changes=F("changes") + 1, due_at=now, **afresh, **fields)


def recheck_all() -> None:
    """After a restore, when Viking is ahead of the database."""
    _adopt_orphans()
    recheck(Identity.objects.all())


def daily() -> None:
    """For whatever changed unannounced, such as a database restored by hand."""
    _adopt_orphans()
    _replan(Identity.objects.filter(elder__isnull=False))
    _replan(Identity.objects.filter(elder=None, records__wanted=Record.Wanted.PRESENT))
    Record.objects.filter(state=Record.State.DELETED, sent_at__lt=clock.now() - KEEP_DELETED).delete()
    Identity.awaited_by.through.objects.filter(identity__survey_at=None).delete()


def _enrol(elders: QuerySet[Elder]) -> None:
    if new := {port.user_id(*ids): ids[1] for ids in elders.values_list("organisation", "pk")[:ENROLLED_AT_ONCE]}:
        with transaction.atomic():
            ledger.record("viking", None, users=list(new))
            # A restore may bring back an elder whose identity was taken for an orphan.
            Identity.objects.bulk_create(
                [Identity(user_id=user_id, elder_id=key) for user_id, key in new.items()],
                update_conflicts=True,
                update_fields=["elder"],
                unique_fields=["user_id"],
            )
            _replan(Identity.objects.filter(user_id__in=new))


def _replan(identities: QuerySet[Identity]) -> None:
    identities.update(changes=F("changes") + 1)


def _adopt_orphans() -> None:
    """The ledger lists every id ever given to Viking, since an older backup lacks the elders who came after it."""
    listed = {user_id for entry in ledger.entries() if entry["what"] == "viking" for user_id in entry["users"]}
    orphans = listed - set(Identity.objects.values_list("user_id", flat=True))
    rows = [Identity(user_id=user_id, purging=True) for user_id in orphans]
    Identity.objects.bulk_create(rows, batch_size=ENROLLED_AT_ONCE, ignore_conflicts=True)
