"""Prometheus metrics. All come from the database, so any web process gives the figures of the whole service."""

import hashlib
import hmac
from collections.abc import Iterator, Mapping
from itertools import accumulate

from django.conf import settings
from django.db.models import Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CollectorRegistry, core
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector

from core.models import Chore
from core.usage import quotas
from core.usage.meter import BOUNDS, Metric
from core.usage.models import Tally
from core.usage.saving import EVER
from memory.viking import status as viking
from opsconfig import releases
from opsconfig.console import figures

COUNTERS = {
    Metric.CONVERSATIONS: ("Conversations that were kept.", ["kind"]),
    Metric.CALL_ENDINGS: ("Calls, by how they ended.", ["ending"]),
    Metric.JOBS: ("Attempts at jobs.", ["kind", "outcome"]),
    Metric.PROVIDER_REQUESTS: ("Requests that a remote provider served.", ["service"]),
    Metric.PROVIDER_ERRORS: ("Requests to a remote provider that failed, after retries.", ["service", "reason"]),
    Metric.TOKENS: ("Tokens, stated or estimated.", ["service"]),
    Metric.GATE_REJECTIONS: ("Proposals that the grounding gate refused.", ["item", "reason"]),
}
HISTOGRAMS = {
    Metric.LATENCY: ("Time that each stage of a turn took.", "stage"),
    Metric.JOB_WAIT: ("Time from a job being due to its start.", "queue"),
}


@never_cache
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    scheme, _space, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not hmac.compare_digest(_digest(token), _digest(settings.METRICS_TOKEN)):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    registry = CollectorRegistry()
    registry.register(_Service())
    encode, content_type = choose_encoder(request.headers.get("Accept", ""))
    return HttpResponse(encode(registry), content_type=content_type)


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.strip().encode(errors="replace")).digest()


class _Service(Collector):
    def collect(self) -> Iterator[core.Metric]:
        yield from _totals()
        queues, due, sync, plan = figures.backlogs(), figures.messages_due(), viking.backlog(), releases.plan()
        waiting, ages = ({queue: backlog[part] for queue, backlog in queues.items()} for part in (0, 1))
        costs = quotas.this_month().exclude(cost=None).values_list("service").annotate(Sum("cost"))
        began = {name: moment.timestamp() for name, moment in Chore.objects.values_list("name", "began_at")}
        yield _gauges("queue_waiting", "Jobs whose time has come.", "queue", waiting)
        yield _gauges("queue_age_seconds", "How long the oldest of them has been due.", "queue", ages)
        yield _gauges("dead_letters", "Jobs that have used up their tries.", "fault", figures.dead_letters())
        yield _gauges("devices", "Paired devices, by when they were last seen.", "seen", figures.fleet())
        yield _gauges("month_cost", "This month's cost, in the currency of the prices.", "service", dict(costs))
        yield _gauges("chore_began_timestamp_seconds", "When periodic work last began.", "chore", began)
        for name, about, value in (
            ("calls_in_progress", "Kept calls with a turn in the last two minutes.", figures.calls_in_progress()),
            ("messages_waiting", "Alerts and notices that are due and not yet sent.", due.waiting),
            ("messages_age_seconds", "How long the oldest of them has been due.", due.oldest_seconds),
            ("organisations_over_quota", "Those that get the built-in engine.", figures.over_quota()),
            ("release", "The number of the release in force.", plan.number),
            ("viking_pending", "Records that Viking has yet to confirm.", sync.pending),
            ("viking_pending_deletions", "Those of them that are deletions.", sync.deletions),
            ("viking_age_seconds", "How long the oldest of them has been pending.", sync.oldest_seconds),
        ):
            yield core.GaugeMetricFamily(f"weilu_{name}", about, value)


def _totals() -> Iterator[core.Metric]:
    totals = figures.Tallies(Tally.Span.EVER, EVER, list(Metric)).whole
    for metric, (about, labels) in COUNTERS.items():
        counter = core.CounterMetricFamily(f"weilu_{metric}", about, labels=labels)
        for label, figure in totals[metric].items():
            counter.add_metric(label.rsplit(" ", len(labels) - 1), figure.count)
        yield counter
    for metric, (about, name) in HISTOGRAMS.items():
        histogram = core.HistogramMetricFamily(f"weilu_{metric}_seconds", about, labels=[name])
        for label, figure in totals[metric].items():
            bounds = [*(str(bound / 1000) for bound in BOUNDS[:-1]), "+Inf"]
            within = accumulate(figure.buckets[bound] for bound in BOUNDS)
            histogram.add_metric([label], list(zip(bounds, within, strict=True)), figure.total / 1000)
        yield histogram


def _gauges(name: str, about: str, label: str, values: Mapping[str, float]) -> core.Metric:
    family = core.GaugeMetricFamily(f"weilu_{name}", about, labels=[label])
    for key, value in values.items():
        family.add_metric([key], float(value))
    return family
