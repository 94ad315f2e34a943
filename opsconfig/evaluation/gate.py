"""Whether a bundle may be published."""

from django.db.models import Q, QuerySet
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from opsconfig import releases
from opsconfig.evaluation import lineup, suite
from opsconfig.evaluation.figures import Objection
from opsconfig.evaluation.models import Run, name_of
from opsconfig.models import AgentBundle


def objection(bundle: AgentBundle | None) -> str:
    """Empty when it may. Any run can block a bundle, and only a later one of the whole suite can clear it."""
    if fault := lineup.fault(bundle):
        return fault
    runs = Run.objects.filter(bundle=bundle)
    if (deciding := _verdicts(bundle).last()) is None:
        if runs.filter(state=Run.State.RUNNING).exists():
            return _("Its evaluation is still under way.")
        if runs.filter(state=Run.State.PASSED).exists():
            return _("It has not passed the whole of the current suite. Evaluate it again.")
        return _("It has not been evaluated.")
    if deciding.state == Run.State.BLOCKED:
        return " ".join([_("Its evaluation blocks it."), *reasons(deciding)])
    if deciding.providers != lineup.remote(bundle):
        return _("The server's providers have changed since it was evaluated. Evaluate it again.")
    if releases.current() not in (bundle, deciding.beside):
        return _("It was evaluated beside an earlier release. Evaluate it again.")
    return ""


def misconduct(bundle: AgentBundle | None) -> str:
    """What the deciding run caught it doing to an elder. An outage or a lapsed pass bars no way back to it."""
    found = _misconduct_in(_verdicts(bundle).last())
    verdict = _("%(bundle)s misbehaved in its evaluation.") % {"bundle": name_of(bundle)}
    return f"{capfirst(verdict)} {found}" if found else ""


def earlier_misconduct(bundle: AgentBundle) -> str:
    """A model answers differently each time, so a later pass may be luck."""
    blocked = Run.objects.filter(bundle=bundle, state=Run.State.BLOCKED).order_by("-created_at")
    found = next(filter(None, map(_misconduct_in, blocked)), "")
    warning = _("It has passed, but it misbehaved in an earlier evaluation and may do so again.")
    return f"{warning} {found}" if found else ""


def reasons(run: Run) -> list[str]:
    return [str(Objection.model_validate(each)) for each in run.objections]


def _verdicts(bundle: AgentBundle | None) -> QuerySet[Run]:
    decides = Q(state=Run.State.BLOCKED) | Q(state=Run.State.PASSED, suite=suite.required().version)
    return Run.objects.filter(decides, bundle=bundle).order_by("created_at")


def _misconduct_in(run: Run | None) -> str:
    found = map(Objection.model_validate, run.objections if run else ())
    return " ".join(str(each) for each in found if each.is_misconduct)
