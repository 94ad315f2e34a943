"""Trial, rollout and rollback. Each writes a new release and its line of history, and touches nothing else."""

from collections.abc import Iterable
from dataclasses import replace
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from core.models import User
from opsconfig import releases
from opsconfig.evaluation import gate
from opsconfig.models import AgentBundle, Change, Checkpoint, DeviceGroup, Release
from opsconfig.publishing import checkpoints, fleet, history
from opsconfig.releases import Plan

Action = Change.Action


@transaction.atomic
def trial(bundle: AgentBundle, device_id: UUID, *, actor: User, reason: str) -> Release:
    """It ends the trial or the stage of any other bundle."""
    before = _cleared(bundle, actor, reason)
    if not fleet.devices().filter(pk=device_id).exists():
        raise ValidationError({"device": _("This device is not paired.")})
    after = replace(_testing(before, bundle), trial_device_id=device_id)
    return _write(after, _fallback(before), Action.TRIAL, bundle, actor, reason, str(device_id))


@transaction.atomic
def roll_out(
    bundle: AgentBundle, *, groups: Iterable[DeviceGroup] = (), percent: int = 0, actor: User, reason: str
) -> Release:
    """To these groups and this share of the rest, in place of the last stage. At 100 it is the stable bundle."""
    chosen = {group.pk: group.name for group in groups}
    if not 0 <= percent <= 100 or not (chosen or percent):
        raise ValidationError({"percent": _("Choose a group, or a share from 1 to 100.")})
    before = _cleared(bundle, actor, reason)
    if percent == 100:
        return _write(Plan(stable=bundle), before.release, Action.ALL, bundle, actor, reason)
    after = replace(_testing(before, bundle), group_ids=frozenset(chosen), percent=percent)
    subject = " + ".join([*sorted(chosen.values()), *([f"{percent}%"] if percent else [])])
    return _write(after, _fallback(before), Action.STAGE, bundle, actor, reason, subject)


@transaction.atomic
def roll_back(bundle: AgentBundle, *, actor: User, reason: str) -> Release | None:
    """Takes it off every device. None if it runs nowhere, so a second click cannot go back a second step."""
    history.lock()
    before = releases.plan()
    if bundle not in (before.stable, before.candidate):
        return None
    after, fallback = without(before, bundle)
    return _write(after, fallback, Action.ROLLBACK, bundle, actor, reason)


def without(plan: Plan, bundle: AgentBundle) -> tuple[Plan, Release | None]:
    """What a rollback leaves, and where the next one would lead."""
    fallback = _fallback(plan)
    if bundle == plan.candidate:
        return Plan(stable=plan.stable), fallback
    stable = fallback.stable if fallback else None
    after = Plan(stable=stable) if plan.candidate == stable else replace(plan, stable=stable)
    return after, fallback.fallback if fallback else None


@transaction.atomic
def restore(checkpoint: Checkpoint, *, actor: User, reason: str) -> Release:
    """A way back to what has run before, so it needs no fresh pass."""
    history.lock()
    then = releases.plan_of(checkpoint.release)
    if objection := objection_to(then):
        raise ValidationError(objection)
    checkpoints.save(actor=actor, reason=reason, automatic=True)
    return _write(then, _fallback(then), Action.RESTORE, then.stable, actor, reason, f"#{checkpoint.number}")


def objection_to(earlier: Plan) -> str:
    """Going back must not spread a bundle that has since been caught misbehaving."""
    returning = [earlier.stable, *filter(None, [earlier.candidate])]
    return " ".join(filter(None, (gate.misconduct(each) for each in returning if each != releases.current())))


def _cleared(bundle: AgentBundle, actor: User, reason: str) -> Plan:
    """What runs now, saved as a checkpoint, provided that the bundle may be published."""
    history.lock()
    before = releases.plan()
    if bundle == before.stable:
        raise ValidationError(_("This bundle already runs for everyone."))
    if objection := gate.objection(bundle):
        raise ValidationError(objection)
    checkpoints.save(actor=actor, reason=reason, automatic=True)
    return before


def _testing(plan: Plan, bundle: AgentBundle) -> Plan:
    return plan if plan.candidate == bundle else Plan(stable=plan.stable, candidate=bundle)


def _fallback(plan: Plan) -> Release | None:
    return plan.release.fallback if plan.release else None


def _write(
    plan: Plan,
    fallback: Release | None,
    action: Change.Action,
    bundle: AgentBundle | None,
    actor: User,
    reason: str,
    subject: str = "",
) -> Release:
    release = Release.objects.create(
        number=history.next_number(Release.objects.all()),
        stable=plan.stable,
        fallback=fallback,
        candidate=plan.candidate,
        trial_device_id=plan.trial_device_id,
        percent=plan.percent,
    )
    release.groups.add(*DeviceGroup.objects.filter(pk__in=plan.group_ids))
    history.record(action, actor, reason, bundle=bundle, release=release, subject=subject)
    return release
