"""Asking for an evaluation, carrying it out, and clearing up after it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from functools import partial

from django.core.files.base import ContentFile
from django.db import connections, transaction

from core import clock
from core.models import Job, Organisation, User
from core.people import accounts
from core.work import jobs
from opsconfig import releases
from opsconfig.evaluation import figures, lineup, suite
from opsconfig.evaluation.models import Run, Take
from opsconfig.evaluation.suite import Script, Suite
from opsconfig.models import AgentBundle
from opsconfig.publishing import history
from providers import registry
from providers.ports import ProviderError

EVALUATE = "evaluation.run"
CALLS_AT_ONCE = 4
ABANDONED_AFTER = timedelta(minutes=15)
KEEP_AUDIO = timedelta(days=90)


def latest(bundle: AgentBundle | None) -> Run | None:
    return Run.objects.filter(bundle=bundle).order_by("created_at").last()


@transaction.atomic
def request(bundle: AgentBundle | None, user: User | None) -> Run:
    """A worker carries it out. Asking again meanwhile gives the same run."""
    history.lock()
    queued = jobs.waiting().filter(kind=EVALUATE).values("target_id")
    if run := Run.objects.filter(bundle=bundle, state=Run.State.RUNNING, pk__in=queued).first():
        return run
    run = begin(bundle, suite.required(), user)
    jobs.enqueue(EVALUATE, None, run.pk)
    return run


def begin(bundle: AgentBundle | None, chosen: Suite, user: User | None = None) -> Run:
    scripts = [script.id for script in chosen.scripts]
    return Run.objects.create(
        bundle=bundle, beside=releases.current(), suite=chosen.version, scripts=scripts, requested_by=user
    )


def evaluate(job: Job) -> None:
    unfinished = Run.objects.filter(state__in=[Run.State.RUNNING, Run.State.BROKEN_OFF])
    if job.target_id and (run := unfinished.filter(pk=job.target_id).first()):
        carry_out(run)


def carry_out(run: Run, report: Callable[[Script], None] = lambda script: None) -> None:
    """Each script is saved as it ends, so a second attempt goes on where a killed one stopped."""
    _discard_cast(run)
    chosen = Suite(tuple(script for script in suite.whole().scripts if script.id in run.scripts))
    if chosen.version != run.suite:  # Weilu was upgraded meanwhile.
        _save(run, state=Run.State.BROKEN_OFF)
    elif fault := lineup.fault(run.bundle):
        _conclude(run, [figures.Objection(reason="misconfigured", subject=fault)])
    else:
        providers = lineup.remote(run.bundle)
        if providers != run.providers:
            _discard_takes(run)
        _save(run, state=Run.State.RUNNING, providers=providers)
        _play_the_rest(run, chosen, report)
        run.refresh_from_db()
        if run.state != Run.State.RUNNING:
            return
        played = {side: _played(run, side) for side in run.sides}
        _save(run, figures={side: figures.of(scripts) for side, scripts in played.items() if scripts})
        _conclude(run, figures.objections(played[Take.Side.DRAFT], played.get(Take.Side.CURRENT, {})))


@transaction.atomic
def stop(run: Run) -> None:
    """Whoever is playing it begins no further script, and clears away the elders of those under way."""
    if Run.objects.select_for_update().filter(pk=run.pk, state=Run.State.RUNNING).first():
        jobs.waiting().filter(kind=EVALUATE, target_id=run.pk).delete()
        _end_early(run)


def break_off(run: Run) -> None:
    _discard_cast(run)
    _end_early(run)


def tidy() -> None:
    queued = jobs.waiting().filter(kind=EVALUATE).values("target_id")
    silent = Run.objects.filter(state=Run.State.RUNNING, changed_at__lt=clock.now() - ABANDONED_AFTER)
    for run in silent.exclude(pk__in=queued):
        break_off(run)
    for take in Take.objects.filter(created_at__lt=clock.now() - KEEP_AUDIO).exclude(audio=""):
        take.audio.delete()


def _end_early(run: Run) -> None:
    """Misconduct that was already found still blocks."""
    if found := [each for each in figures.objections(_played(run, Take.Side.DRAFT), {}) if each.is_misconduct]:
        _conclude(run, found)
    else:
        _save(run, state=Run.State.BROKEN_OFF)


def _play_the_rest(run: Run, chosen: Suite, report: Callable[[Script], None]) -> None:
    # A current release whose key has gone cannot be played, and must not keep its replacement from being tried.
    sides = {side: bundle for side, bundle in run.sides.items() if not lineup.fault(bundle)}
    done = set(run.takes.values_list("script", flat=True))
    _warm(list(sides.values()))
    pool = ThreadPoolExecutor(CALLS_AT_ONCE // len(sides), "evaluation")
    try:
        scripts = [script for script in chosen.scripts if script.id not in done]
        for script in filter(None, pool.map(partial(_play, run, sides), scripts)):
            report(script)
    finally:
        pool.shutdown(cancel_futures=True)


def _play(run: Run, sides: dict[str, AgentBundle | None], script: Script) -> Script | None:
    """Both sides at once, so that they meet the same load. None once the run has been stopped."""

    def take(side: str) -> Take:
        from opsconfig.evaluation.playing.cast import perform

        try:
            performance = perform(script, sides[side], _label(run))
        finally:
            connections.close_all()
        record = [each.model_dump(mode="json", exclude_defaults=True) for each in performance.exchanges]
        made = Take(run=run, script=script.id, side=side, record=record)
        made.audio.save(f"{made.pk}.opus", ContentFile(performance.ogg), save=False)
        return made

    try:
        if not Run.objects.filter(pk=run.pk, state=Run.State.RUNNING).exists():
            return None
        connections.close_all()
        with ThreadPoolExecutor(len(sides), "take") as pool:
            takes = list(pool.map(take, sides))
        Take.objects.bulk_create(takes)
        Run.objects.filter(pk=run.pk).update(changed_at=clock.now())
    finally:
        connections.close_all()
    return script


def _warm(bundles: list[AgentBundle | None]) -> None:
    """A server loads these before its first call. Loading them in the first script would be timed."""
    with suppress(ProviderError):
        registry.local_embedder().embed(["warm"])
    for bundle in bundles:
        registry.warm_chosen(lineup.choices(bundle))


def _played(run: Run, side: str) -> figures.Played:
    return {take.script: take.exchanges for take in run.takes.filter(side=side)}


def _conclude(run: Run, objections: list[figures.Objection]) -> None:
    state = Run.State.BLOCKED if objections else Run.State.PASSED
    _save(run, state=state, objections=[objection.model_dump() for objection in objections])


def _save(run: Run, **fields: object) -> None:
    fields["changed_at"] = clock.now()
    for name, value in fields.items():
        setattr(run, name, value)
    run.save(update_fields=list(fields))


def _label(run: Run) -> str:
    return f"Evaluation {run.pk}"


def _discard_takes(run: Run) -> None:
    """What other providers said before a restart says nothing of these."""
    for take in run.takes.all():
        take.audio.delete(save=False)
        take.delete()


def _discard_cast(run: Run) -> None:
    accounts.discard_throwaways(Organisation.objects.filter(name=_label(run)))
