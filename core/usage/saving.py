"""Adds one process's counts to the totals that all processes share."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta
from typing import Any
from uuid import NAMESPACE_OID, UUID, uuid5

from django.db import connection, transaction
from django.db.models import Model, Q

from core import clock
from core.models import Organisation
from core.usage import quotas
from core.usage.models import UNITS, Spending, Tally
from core.usage.quotas import month_of as month_of

Tallies = dict[tuple[datetime, str, str, int], Counter[str]]
"""By hour, metric, label and bound."""
Spendings = dict[tuple[UUID | None, date, str, str], Counter[str]]
"""By organisation, month, service and model."""

EVER = datetime(2000, 1, 1, tzinfo=UTC)
KEEP = {Tally.Span.HOUR: timedelta(days=3), Tally.Span.DAY: timedelta(days=400)}
SPENT = (*UNITS, "requests", "tokens", "estimated_tokens")


@transaction.atomic
def save(tallies: Tallies, spendings: Spendings) -> None:
    if spendings:
        _save_spendings(spendings)
    spans = defaultdict[tuple[object, ...], Counter[str]](Counter)
    for (hour, *what), amounts in sorted(tallies.items()):
        for span, start in (("hour", hour), ("day", hour.astimezone(UTC).replace(hour=0)), ("ever", EVER)):
            spans[span, start, *what].update(amounts)
    key = ("span", "start", "metric", "label", "bound")
    _add(Tally, key, key, ("count", "total"), spans)


def tidy() -> None:
    old = Q()
    for span, kept in KEEP.items():
        old |= Q(span=span, start__lt=clock.now() - kept)
    Tally.objects.filter(old).delete()


def _save_spendings(spendings: Spendings) -> None:
    quotas.lock()
    # One that was closed meanwhile still cost something.
    living = set(Organisation.objects.filter(pk__in={line[0] for line in spendings}).values_list("pk", flat=True))
    lines, now = defaultdict[tuple[object, ...], Counter[str]](Counter), clock.now()
    for (organisation_id, month, service, model), amounts in spendings.items():
        payer = organisation_id if organisation_id in living else None
        line_id = uuid5(NAMESPACE_OID, f"{payer} {month} {service} {model}")
        lines[line_id, now, payer, month, service, model].update(amounts)
    _add(Spending, ("id",), ("id", "created_at", "organisation_id", "month", "service", "model"), SPENT, lines)
    quotas.reprice(Spending.objects.filter(pk__in=[line[0] for line in lines]))
    quotas.judge(Organisation.objects.filter(pk__in=living))


def _add(
    table: type[Model],
    key: tuple[str, ...],
    fixed: tuple[str, ...],
    summed: tuple[str, ...],
    rows: Mapping[tuple[Any, ...], Counter[str]],
) -> None:
    """The ORM's upsert can only overwrite. Rows go in one order, so that two processes cannot deadlock."""
    columns, name = (*fixed, *summed), table._meta.db_table
    sums = ", ".join(f"{column} = {name}.{column} + excluded.{column}" for column in summed)
    statement = (
        f"INSERT INTO {name} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))}) "
        f"ON CONFLICT ({', '.join(key)}) DO UPDATE SET {sums}"
    )
    with connection.cursor() as cursor:
        cursor.executemany(statement, [(*row, *(rows[row][column] for column in summed)) for row in sorted(rows)])
