"""Prices and monthly quotas. The verdict is kept on the organisation, which the access check reads anyway."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from uuid import UUID

from django.db import connection, transaction
from django.db.models import DecimalField, F, QuerySet, Sum, Value

from core import clock
from core.models import Organisation
from core.usage.models import UNITS, Price, Quota, Spending

_LOCK = 0x7573616765


def month_of(moment: datetime) -> date:
    return moment.astimezone(UTC).date().replace(day=1)


def this_month() -> QuerySet[Spending]:
    return Spending.objects.filter(month=month_of(clock.now()))


def lock() -> None:
    """Until the transaction ends, so that no verdict is reached on another process's half-saved totals."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK])


def reprice(lines: QuerySet[Spending]) -> None:
    for price in Price.objects.filter(model__in=lines.values("model")):
        costs = (F(unit) * Value(getattr(price, unit) / Price.PER[unit]) for unit in UNITS)
        lines.filter(model=price.model).update(cost=sum(costs, Value(Decimal(0), DecimalField())))


def judge(organisations: QuerySet[Organisation]) -> None:
    rest = Quota.objects.filter(organisation=None).first()
    own = {quota.organisation_id: quota for quota in Quota.objects.filter(organisation__in=organisations)}
    totals = this_month().filter(organisation__in=organisations).values_list("organisation")
    spent = {payer: (tokens, cost or 0) for payer, tokens, cost in totals.annotate(Sum("tokens"), Sum("cost"))}
    next_month = month_of(clock.now().astimezone(UTC).replace(day=28) + timedelta(days=4))
    until = datetime(next_month.year, next_month.month, 1, tzinfo=UTC)
    changes: dict[datetime | None, list[UUID]] = {until: [], None: []}
    for organisation_id, before in organisations.filter(throwaway=False).values_list("pk", "over_quota_until"):
        quota = own.get(organisation_id, rest)
        limits = zip((quota.tokens, quota.cost) if quota else (), spent.get(organisation_id, (0, 0)), strict=False)
        verdict = until if any(limit is not None and used >= limit for limit, used in limits) else None
        if verdict != before:
            changes[verdict].append(organisation_id)
    for verdict, changed in changes.items():
        Organisation.objects.filter(pk__in=changed).update(over_quota_until=verdict)


@transaction.atomic
def review() -> None:
    """After a quota has changed, and for a new month or organisation under a quota of nothing."""
    lock()
    judge(Organisation.objects.all())


@transaction.atomic
def apply_prices() -> None:
    """This month's usage always costs today's prices. Earlier months keep theirs."""
    lock()
    this_month().exclude(model__in=Price.objects.values("model")).exclude(cost=None).update(cost=None)
    reprice(this_month())
    review()
