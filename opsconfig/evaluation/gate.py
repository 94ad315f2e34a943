"""Whether a bundle may be published."""

from django.utils.translation import gettext as _

from opsconfig import releases
from opsconfig.evaluation import lineup, suite
from opsconfig.evaluation.figures import Objection
from opsconfig.evaluation.models import Run
from opsconfig.models import AgentBundle


def objection(bundle: AgentBundle | None) -> str:
    """Empty when it may. Any run can block a bundle, and only a later one of the whole suite can clear it."""
    if fault := lineup.fault(bundle):
        return fault
    runs = Run.objects.filter(bundle=bundle).order_by("created_at")
    whole = runs.filter(state=Run.State.PASSED, suite=suite.required().version)
    deciding = (whole | runs.filter(state=Run.State.BLOCKED)).last()
    if deciding is None:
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


def reasons(run: Run) -> list[str]:
    return [str(Objection.model_validate(each)) for each in run.objections]
