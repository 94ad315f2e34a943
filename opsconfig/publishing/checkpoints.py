"""What ran at one moment, kept without secrets. `rollout.restore` goes back to it."""

import json
import tomllib
from importlib import metadata
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from core.models import User
from opsconfig import releases
from opsconfig.models import AgentBundle, Change, Checkpoint
from opsconfig.models.bundles import PERSONA_FIELDS, SETTINGS
from opsconfig.publishing import bundles, fleet, history, reports

FORMAT = 1
LARGEST_FILE = 2**20


@transaction.atomic
def save(*, actor: User, reason: str, automatic: bool = False) -> Checkpoint:
    history.lock()
    plan = releases.plan()
    checkpoint = Checkpoint.objects.create(
        number=history.next_number(Checkpoint.objects.all()),
        release=plan.release,
        automatic=automatic,
        report=_report(plan),
        actor=actor,
        reason=reason.strip(),
    )
    if not automatic:
        history.record(Change.Action.CHECKPOINT, actor, reason, release=plan.release, subject=f"#{checkpoint.number}")
    return checkpoint


def as_file(checkpoint: Checkpoint) -> bytes:
    report = checkpoint.report | {"checkpoint": checkpoint.number, "saved_at": checkpoint.created_at.isoformat()}
    return json.dumps(report, ensure_ascii=False, indent=2, sort_keys=True).encode()


def draft_from(file: bytes, *, actor: User, reason: str) -> AgentBundle:
    """Its stable bundle, as a draft: on this installation it has yet to be evaluated."""
    try:
        report = json.loads(file) if len(file) <= LARGEST_FILE else {}
        rules, settings = report["stable"]["personas"], report["stable"]["settings"]
        is_ours = (
            report["format"] == FORMAT
            and rules.keys() == PERSONA_FIELDS.keys()
            and all(isinstance(text, str) for text in rules.values())
            and settings.keys() <= set(SETTINGS)
            and all(type(value) is type(bundles.settings_of(None)[name]) for name, value in settings.items())
        )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        is_ours = False
    if not is_ours:
        raise ValidationError(_("This is not a checkpoint file."))
    return bundles.draft(actor=actor, reason=reason, rules=rules, **settings)


def drift(checkpoint: Checkpoint) -> list[str]:
    """What has changed since, and restoring cannot change back."""
    then, now = checkpoint.report, _report(releases.plan_of(checkpoint.release))
    warnings = {
        "weilu": _("Weilu itself was at another version. Restoring does not reinstall it."),
        "firmware": _("The fleet's firmware has changed since. Restoring does not reflash devices."),
    }
    found = [warning for part, warning in warnings.items() if then[part] != now[part]]
    if any(then[side] and then[side]["providers"] != now[side]["providers"] for side in ("stable", "candidate")):
        found.append(_("The providers in the server's environment have changed since. Restoring does not set them."))
    return found


def _report(plan: releases.Plan) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "weilu": _version(),
        "release": plan.number,
        "stable": reports.describe(plan.stable),
        "candidate": reports.describe(plan.candidate) if plan.candidate else None,
        "trial_device": str(plan.trial_device_id or ""),
        "groups": sorted(group.name for group in plan.release.groups.all()) if plan.release else [],
        "percent": plan.percent,
        "firmware": fleet.firmware(),
    }


def _version() -> str:
    try:
        return metadata.version("weilu")
    except metadata.PackageNotFoundError:  # Run from a checkout that was never installed.
        project = Path(__file__).parents[2] / "pyproject.toml"
        return str(tomllib.loads(project.read_text("utf-8"))["project"]["version"]) if project.exists() else ""
