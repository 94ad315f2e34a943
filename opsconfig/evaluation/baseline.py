"""The baseline report: what runs now, how it measured, and which of it is verified. It holds no secret."""

import hashlib
from dataclasses import asdict, dataclass
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from core import clock
from core.models import Elder, Job, User
from core.work import jobs
from opsconfig import releases
from opsconfig.evaluation import capabilities, lineup, report
from opsconfig.evaluation.details import worded
from opsconfig.evaluation.models import Baseline, Run, Take
from opsconfig.models import AgentBundle
from opsconfig.publishing import bundles, fleet

TAKE = "evaluation.baseline"


@dataclass(frozen=True)
class Section:
    title: str
    rows: list[tuple[str, str]]


@transaction.atomic
def request(user: User) -> Baseline:
    """Trying the providers takes too long for a page, so a worker fills it in."""
    row = Baseline.objects.create(requested_by=user)
    jobs.enqueue(TAKE, None, row.pk)
    return row


def fill_in(job: Job) -> None:
    assert job.target_id
    if Baseline.objects.filter(pk=job.target_id, report={}).exists():
        Baseline.objects.filter(pk=job.target_id).update(report=gather())


def gather() -> dict[str, Any]:
    plan = releases.plan()
    bundle = plan.stable
    providers = {} if lineup.fault(bundle) else lineup.remote(bundle)
    measured = Run.objects.filter(bundle=bundle, providers=providers).exclude(figures={}).order_by("created_at")
    # The latest of the widest, so that a partial run does not stand for the whole.
    run = max(reversed(measured), key=lambda each: len(each.scripts), default=None)
    return {
        "at": clock.now().isoformat(timespec="seconds"),
        "release": plan.number,
        "bundle": bundle.number if bundle else None,
        "candidate": plan.candidate.number if plan.candidate else None,
        "personas": {
            language: {
                "version": bundle.persona(language).number if bundle else None,
                "sha256": hashlib.sha256(rules.encode()).hexdigest(),
            }
            for language, rules in bundles.rules_of(bundle).items()
        },
        "settings": bundles.settings_of(bundle),
        "providers": providers,
        "firmware": fleet.firmware(),
        "evaluation": run and {key: value for key, value in report.summary(run).items() if key != "objections"},
        "capabilities": [asdict(check) for check in capabilities.examine(bundle, run)],
    }


def sections(found: dict[str, Any]) -> list[Section]:
    """In the reader's language."""
    standings = {
        "failed": _("Tried, and failed"),
        "verified": _("Verified"),
        "configured": _("Only configured"),
        "absent": _("Not set up"),
    }
    checks = [
        Section(title, [(_(c["name"]), worded(c["detail"])) for c in found["capabilities"] if c["status"] == status])
        for status, title in standings.items()
    ]
    devices = [(f"{row['board']} {row['firmware']}".strip(), str(row["devices"])) for row in found["firmware"]]
    return [
        Section(_("What runs"), _what_runs(found)),
        *checks,
        Section(_("The last evaluation"), _measured(found["evaluation"]) if found["evaluation"] else []),
        Section(_("Devices, by firmware"), devices),
        Section(_("The bundle's settings"), _settings(found["settings"])),
    ]


def _what_runs(found: dict[str, Any]) -> list[tuple[str, str]]:
    shipped = _("as shipped")
    rows = [(_("Release"), str(found["release"] or shipped)), (_("agent bundle"), str(found["bundle"] or shipped))]
    rows += [(_("Bundle on trial or rolling out"), str(found["candidate"]))] if found["candidate"] else []
    for language, persona in found["personas"].items():
        version = f"v{persona['version']}" if persona["version"] else shipped
        rows.append((f"{_('Persona')} · {Elder.Script(language).label}", f"{version} · {persona['sha256'][:12]}"))
    return rows


def _measured(summary: dict[str, Any]) -> list[tuple[str, str]]:
    figures = report.table({Take.Side.DRAFT: summary["figures"][Take.Side.DRAFT]}, [])
    return [
        (_("result"), f"{Run.State(summary['result']).label} · {summary['at']}"),
        (_("suite"), _("%(suite)s, %(scripts)d scripts") % summary),
        *((figure.label, figure.values[0]) for figure in figures),
    ]


def _settings(values: dict[str, Any]) -> list[tuple[str, str]]:
    rows = []
    for field in AgentBundle._meta.fields:
        if (value := values.get(field.name, "")) != "":
            wordings = {True: _("On"), False: _("Off")} if isinstance(value, bool) else dict(field.flatchoices)
            rows.append((str(field.verbose_name), str(wordings.get(value, value))))
    return rows
