"""What the dashboard shows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from datetime import UTC, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, F, Func, Q, Sum
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from core import clock
from core.models import Organisation, SourceKind
from core.usage import quotas
from core.usage.meter import Metric
from core.usage.models import SERVICES, Quota, Tally
from opsconfig.console import charts, figures, overview
from opsconfig.console.vocabulary import GATE_REASONS, QUEUES, REASONS, STAGES

MOST_PAYERS = 10


class Range(NamedTuple):
    label: StrOrPromise
    span: str
    steps: int


RANGES = {
    "day": Range(gettext_lazy("24 hours"), Tally.Span.HOUR, 24),
    "week": Range(gettext_lazy("7 days"), Tally.Span.DAY, 7),
    "month": Range(gettext_lazy("30 days"), Tally.Span.DAY, 30),
}


class Bar(NamedTuple):
    label: object
    percent: int
    cells: tuple[object, ...]


def context(asked: str) -> dict[str, Any]:
    chosen = asked if asked in RANGES else "day"
    period, backlogs = _Period(RANGES[chosen]), figures.backlogs()
    latency, endings = period.tallies.whole[Metric.LATENCY], period.tallies.whole[Metric.CALL_ENDINGS]
    kinds = dict(SourceKind.choices)
    return {
        "ranges": RANGES,
        "chosen": chosen,
        "tiles": overview.tiles(backlogs),
        "calls": period.bars(Metric.CONVERSATIONS, lambda kind: kinds.get(kind, kind)),
        "broken_calls": sum(endings[ending].count for ending in ("failed", "overloaded")),
        "first_audio": period.durations(Metric.LATENCY, {"p50": ("first_audio", 0.5), "p95": ("first_audio", 0.95)}),
        "stages": _stages(latency),
        "job_wait": period.durations(Metric.JOB_WAIT, {str(name): (queue, 0.95) for queue, name in QUEUES.items()}),
        "queues": [
            (QUEUES.get(queue, queue), waiting, charts.duration(1000 * seconds) if waiting else "–")
            for queue, (waiting, seconds) in backlogs.items()
        ],
        "errors": period.bars(Metric.PROVIDER_ERRORS, lambda label: _service(label.split()[0])),
        "error_reasons": period.ranked(Metric.PROVIDER_ERRORS, _failure),
        "rejections": period.bars(Metric.GATE_REJECTIONS, lambda label: GATE_REASONS.get(label.split()[-1], label)),
        "tokens": period.bars(Metric.TOKENS, _service),
        **_spending(),
    }


class _Period:
    def __init__(self, shown: Range) -> None:
        last = clock.now().astimezone(UTC).replace(minute=0, second=0, microsecond=0)
        is_hourly = shown.span == Tally.Span.HOUR
        last, step = (last, timedelta(hours=1)) if is_hourly else (last.replace(hour=0), timedelta(days=1))
        self._starts = [last - step * back for back in reversed(range(shown.steps))]
        self._labels = [f"{start:%H:%M}" if is_hourly else f"{start.month}/{start.day}" for start in self._starts]
        self.tallies = figures.Tallies(shown.span, self._starts[0], set(Metric) - {Metric.JOBS})

    def bars(self, metric: Metric, name: Callable[[str], object]) -> charts.Chart | None:
        """Labels that get the same name are added together."""
        series = defaultdict[str, list[float]](lambda: [0] * len(self._starts))
        for label in sorted(self.tallies.whole[metric]):
            values = series[str(name(label))]
            for step, start in enumerate(self._starts):
                if figure := self.tallies.steps.get((metric, label, start)):
                    values[step] += figure.count
        return charts.bars(self._labels, series)

    def durations(self, metric: Metric, lines: Mapping[str, tuple[str, float]]) -> charts.Chart | None:
        series = {
            name: [self.tallies.steps[metric, label, start].percentile(share) for start in self._starts]
            for name, (label, share) in lines.items()
        }
        return charts.durations(self._labels, series)

    def ranked(self, metric: Metric, name: Callable[[str], str]) -> list[Bar]:
        counts = Counter({label: figure.count for label, figure in self.tallies.whole[metric].items()}).most_common(6)
        return [Bar(name(label), _percent(count, counts[0][1]), (f"{count:,}",)) for label, count in counts]


def _stages(latency: Mapping[str, figures.Figure]) -> list[Bar]:
    found = {
        STAGES.get(stage, stage): [latency[stage].percentile(share) or 0 for share in (0.5, 0.95)]
        for stage in dict.fromkeys([*STAGES, *latency])
        if stage in latency
    }
    slowest = max((p95 for _p50, p95 in found.values()), default=0)
    return [Bar(name, _percent(both[1], slowest), tuple(map(charts.duration, both))) for name, both in found.items()]


def _spending() -> dict[str, Any]:
    sums = {"spent": Sum("tokens"), "estimated": Sum("estimated_tokens"), "paid": Sum("cost")}
    summed = sums | {"unpriced": Count("pk", filter=Q(cost=None))}
    # A window gives the month's totals in the same pass over its rows.
    totals = {f"all_{name}": Func(each, template="SUM(%(expressions)s) OVER ()") for name, each in summed.items()}
    by_payer: Any = quotas.this_month().values("organisation").annotate(**sums, **totals)
    top = list(by_payer.order_by(F("paid").desc(nulls_last=True), "-spent")[:MOST_PAYERS])
    payers = Organisation.objects.in_bulk(filter(None, (row["organisation"] for row in top)))
    limits = {
        quota.organisation_id: quota
        for quota in Quota.objects.filter(Q(organisation__in=payers) | Q(organisation=None))
    }
    measure = "paid" if top and top[0]["paid"] else "spent"
    rows = []
    for row in top:
        payer = payers.get(row["organisation"])
        quota = payer and limits.get(payer.pk, limits.get(None))
        pairs = ((row["spent"], quota.tokens), (row["paid"] or 0, quota.cost)) if quota else ()
        used = max(
            (_percent(spent, limit) if limit else 100 for spent, limit in pairs if limit is not None), default=None
        )
        cells = (
            ("≈ " if row["estimated"] else "") + charts.number(row["spent"]),
            "–" if row["paid"] is None else f"{row['paid']:,.2f}",
            "–" if used is None else f"{used}%",
        )
        share = _percent(row[measure] or 0, max(each[measure] or 0 for each in top))
        rows.append(Bar(payer or _("Evaluations and checks"), share, cells))
    month = {name: top[0][f"all_{name}"] if top else None for name in summed}
    return {"payers": rows, "month": month | {"estimated": _percent(month["estimated"] or 0, month["spent"] or 0)}}


def _percent(part: Any, whole: Any) -> int:
    return int(100 * part / whole) if whole else 0


def _service(key: str) -> str:
    return str(SERVICES.get(key, key.capitalize()))


def _failure(label: str) -> str:
    service, _space, reason = label.partition(" ")
    return f"{_service(service)} · {REASONS.get(reason, reason)}"
