"""Where a bundle stands on its way from draft to everyone, and what can be done with it next."""

from dataclasses import dataclass, replace

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from opsconfig.evaluation import gate, runs
from opsconfig.evaluation.models import Run
from opsconfig.models import AgentBundle, Change
from opsconfig.publishing import reports
from opsconfig.releases import Plan

STEPS = ("draft", "evaluate", "trial", "stage", "everyone")


@dataclass(frozen=True)
class Standing:
    bundle: AgentBundle
    reached: str
    """The last of STEPS that is done."""
    objection: str
    run: Run | None
    rollback: Change | None

    @classmethod
    def of(cls, bundle: AgentBundle, plan: Plan) -> "Standing":
        objection = gate.misconduct(bundle) if bundle == plan.stable else gate.objection(bundle)
        if bundle == plan.stable:
            reached = "everyone"
        elif bundle == plan.candidate:
            reached = "stage" if plan.group_ids or plan.percent else "trial"
        else:
            reached = "draft" if objection else "evaluate"
        standing = cls(bundle, reached, objection, runs.latest(bundle), None)
        rollbacks = Change.objects.filter(bundle=bundle, action=Change.Action.ROLLBACK).order_by("number")
        return standing if standing.is_running else replace(standing, rollback=rollbacks.last())

    @property
    def is_running(self) -> bool:
        return self.reached in STEPS[2:]

    @property
    def is_being_evaluated(self) -> bool:
        return self.run is not None and self.run.state == Run.State.RUNNING

    @property
    def steps(self) -> list[tuple[str, bool]]:
        names = (
            pgettext("release step", "Drafted"),
            pgettext("release step", "Evaluated"),
            pgettext("release step", "On trial"),
            pgettext("release step", "Some"),
            pgettext("release step", "Everyone"),
        )
        return [(name, at <= STEPS.index(self.reached)) for at, name in enumerate(names)]


def providers_of(bundle: AgentBundle | None) -> list[tuple[str, str, bool]]:
    """Each job, what it comes to on this server, and whether that is a fault."""
    jobs = {
        "chat": (_("Language model"), _("Built in")),
        "speech_in": (_("Speech in"), _("Built in")),
        "speech_out": (_("Speech out"), _("Built in")),
        "realtime": (_("Speech to speech"), _("No relay")),
    }
    return [
        (jobs[job][0], " · ".join(filter(None, found.values())) or jobs[job][1], "error" in found)
        for job, found in reports.resolved(bundle).items()
    ]
