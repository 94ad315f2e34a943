"""Who has an identity in Viking, and noticing that her records must be looked at again."""

import os
import re
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db.models import Exists, F, OuterRef, QuerySet

from core import clock
from core.models import Consent, Elder
from memory.viking import pacing
from memory.viking.models import Identity, Pace, Record
from providers.viking import port

NEEDED = (Consent.Kind.CONVERSATIONS, Consent.Kind.PROVIDERS)
ENROLLED_AT_ONCE = 500
KEEP_DELETED = timedelta(days=30)


def changed(elder: Elder) -> None:
    """Call it in the transaction that makes the change. Also with Viking off, which may be switched on again."""
    _replan(Identity.objects.filter(elder=elder))


def enrol() -> None:
    """Those who have newly agreed to something. Giving a consent takes nothing back, so no one announces it."""
    standing = Consent.objects.filter(withdrawn_at=None)
    agreed = [Exists(standing.filter(elder=OuterRef("pk"), kind=kind)) for kind in NEEDED]
    known = Exists(Identity.objects.filter(elder=OuterRef("pk")))
    elders = Elder.objects.filter(*agreed, ~known, organisation__throwaway=False)[:ENROLLED_AT_ONCE]
    if new := {port.user_id(home, key): key for home, key in elders.values_list("organisation", "pk")}:
        _list(list(new))
        for user_id, key in new.items():
            # A restore may bring back an elder whose identity was taken for an orphan.
            Identity.objects.update_or_create(user_id=user_id, defaults={"elder_id": key})
        _replan(Identity.objects.filter(user_id__in=new))
    since = standing.filter(elder=OuterRef("elder"), created_at__gt=OuterRef("planned_at"))
    _replan(Identity.objects.filter(Exists(since), changes=F("planned")))


def recheck(identities: QuerySet[Identity]) -> int:
    """Believe nothing: plan afresh, try at once, and compare everything with Viking. It is pending until then."""
    now = clock.now()
    Record.objects.filter(identity__in=identities, next_try_at__gt=now).update(next_try_at=now)
    Pace.objects.filter(lane=pacing.PAUSE).delete()
    return identities.update(
        changes=F("changes") + 1, surveyed_at=None, survey_at=now, survey_began_at=None, survey_cursor=None, due_at=now
    )


def recheck_all() -> None:
    """After a restore, when Viking is ahead of the database."""
    _adopt_orphans()
    recheck(Identity.objects.all())


def daily() -> None:
    """For whatever changed unannounced, such as a setting, or a database restored by hand."""
    _adopt_orphans()
    _replan(Identity.objects.filter(elder__isnull=False))
    _replan(Identity.objects.filter(elder=None, records__wanted=Record.Wanted.PRESENT))
    Record.objects.filter(state=Record.State.DELETED, sent_at__lt=clock.now() - KEEP_DELETED).delete()
    Identity.awaited_by.through.objects.filter(identity__survey_at=None).delete()


def _replan(identities: QuerySet[Identity]) -> None:
    identities.update(changes=F("changes") + 1)


def _ledger() -> Path:
    """Every id ever given to Viking. It is outside the database, since an older backup lacks the elders since."""
    return Path(settings.ERASURE_LEDGER).with_name("viking-users.txt")


def _list(user_ids: list[str]) -> None:
    with _ledger().open("a", encoding="ascii") as ledger:
        ledger.writelines(f"{user_id}\n" for user_id in user_ids)
        ledger.flush()
        os.fsync(ledger.fileno())


def _adopt_orphans() -> None:
    if _ledger().exists():
        listed = set(re.findall(r"u_[0-9a-f]{64}", _ledger().read_text(errors="replace")))
        orphans = listed - set(Identity.objects.values_list("user_id", flat=True))
        if orphans:
            # One who is still here, and has agreed, is no orphan.
            enrol()
        rows = [Identity(user_id=user_id, purging=True) for user_id in orphans]
        Identity.objects.bulk_create(rows, batch_size=ENROLLED_AT_ONCE, ignore_conflicts=True)
