"""The Releases page, its three steps, and the history."""

from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core.admin import OpsAdmin
from opsconfig import releases
from opsconfig.admin.base import MAY_RELEASE, RELEASES, Reasoned, ReleasingAdmin, name_of, one_of, require
from opsconfig.admin.standing import Standing, providers_of
from opsconfig.admin.step_forms import RolloutForm, TrialForm
from opsconfig.evaluation import gate
from opsconfig.models import AgentBundle, Change, Release
from opsconfig.publishing import diffs, fleet, rollout

DRAFTS_SHOWN = 4
CHANGES_SHOWN = 8


@admin.register(Release)
class ReleaseAdmin(ReleasingAdmin[Release]):
    about = _("What runs where, and the next step for each bundle.")
    fields = ["number"]
    change_list_template = "admin/releases/overview.html"
    list_per_page = 1

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("trial/", self.trial, "trial"),
            self.route("roll-out/<uuid:bundle_id>/", self.roll_out, "roll_out"),
            self.route("roll-back/<uuid:bundle_id>/", self.roll_back, "roll_back"),
            *super().get_urls(),
        ]

    def has_view_permission(self, request: HttpRequest, obj: Release | None = None) -> bool:
        return request.user.has_perm(MAY_RELEASE) or super().has_view_permission(request, obj)

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        require(self.has_view_permission(request))
        plan = releases.plan()
        reach = fleet.reach(plan)
        newer = AgentBundle.objects.filter(number__gt=plan.stable.number if plan.stable else 0)
        drafts = newer.exclude(number=plan.candidate.number if plan.candidate else 0).order_by("-number")
        context = {
            "title": _("Releases"),
            "plan": plan,
            "stable": Standing.of(plan.stable, plan) if plan.stable else None,
            "stable_devices": reach[plan.stable],
            "providers": providers_of(plan.stable),
            "candidate": Standing.of(plan.candidate, plan) if plan.candidate else None,
            "candidate_devices": reach[plan.candidate],
            "trial_is_paired": fleet.devices().filter(pk=plan.trial_device_id).exists(),
            "drafts": [Standing.of(bundle, plan) for bundle in drafts.select_related("actor")[:DRAFTS_SHOWN]],
            "changes": Change.objects.select_related("actor", "bundle").order_by("-number")[:CHANGES_SHOWN],
        }
        return super().changelist_view(request, context)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        release = self.viewed(request, object_id)
        return self.page(request, "release", release, plan=releases.plan_of(release))

    def trial(self, request: HttpRequest) -> HttpResponse:
        require(request.user.has_perm(MAY_RELEASE))
        form, plan = TrialForm(request), releases.plan()

        def act(bundle: AgentBundle, device: Any, **signature: Any) -> HttpResponse:
            rollout.trial(bundle, device.pk, **signature)
            return _done(request, gettext("%(bundle)s is on trial from that device's next call."), bundle)

        if done := form.attempt(act):
            return done
        bundle = one_of(AgentBundle.objects.all(), str(form["bundle"].value()))
        return self.step(request, _("Try on one device"), form, _("Begin the trial"), **_preview(plan, bundle))

    def roll_out(self, request: HttpRequest, bundle_id: UUID) -> HttpResponse:
        require(request.user.has_perm(MAY_RELEASE))
        bundle, plan = get_object_or_404(AgentBundle, pk=bundle_id), releases.plan()
        stage = {"groups": plan.group_ids, "percent": plan.percent} if plan.candidate == bundle else {}
        form = RolloutForm(request, initial=stage)

        def act(extent: str, percent: int | None, **rest: Any) -> HttpResponse:
            rollout.roll_out(bundle, percent=100 if extent == "everyone" else percent or 0, **rest)
            return _done(
                request, gettext("%(bundle)s is rolled out. Calls under way keep what they began with."), bundle
            )

        title = gettext("Roll out %(bundle)s") % {"bundle": bundle}
        return form.attempt(act) or self.step(request, title, form, _("Roll out"), **_preview(plan, bundle))

    def roll_back(self, request: HttpRequest, bundle_id: UUID) -> HttpResponse:
        require(request.user.has_perm(MAY_RELEASE))
        bundle, plan, form = get_object_or_404(AgentBundle, pk=bundle_id), releases.plan(), Reasoned(request)
        if bundle not in (plan.stable, plan.candidate):
            messages.info(request, gettext("%(bundle)s runs nowhere, so nothing was changed.") % {"bundle": bundle})
            return redirect(RELEASES)

        def act(**signature: Any) -> HttpResponse:
            rollout.roll_back(bundle, **signature)
            return _done(request, gettext("%(bundle)s is rolled back. No conversation or story was touched."), bundle)

        earlier = rollout.without(plan, bundle)[0].stable
        faults = [text for _job, text, is_fault in providers_of(earlier) if is_fault]
        effect = gettext("From their next call, its devices return to: %(bundle)s.") % {"bundle": name_of(earlier)}
        return form.attempt(act) or self.step(
            request,
            gettext("Roll back %(bundle)s") % {"bundle": bundle},
            form,
            _("Roll back"),
            effect=effect,
            warnings=[*faults, *filter(None, [gate.misconduct(earlier)])],
            diff=diffs.between(bundle, earlier),
        )


@admin.register(Change)
class ChangeAdmin(OpsAdmin[Change]):
    about = _("Every change to what runs, with who made it and why.")
    list_display = ["when", "action", "bundle", "concerning", "reason", "actor"]
    fields = ["when", "action", "bundle", "release", "subject", "reason", "actor"]
    list_select_related = ["actor", "bundle"]
    list_filter = ["action"]
    ordering = ["-number"]

    @admin.display(description=_("time"))
    def when(self, change: Change) -> object:
        return change.created_at

    @admin.display(description=_("concerning"))
    def concerning(self, change: Change) -> str:
        return change.short_subject


def _done(request: HttpRequest, message: str, bundle: AgentBundle) -> HttpResponse:
    messages.success(request, message % {"bundle": bundle})
    return redirect(RELEASES)


def _preview(plan: releases.Plan, bundle: AgentBundle | None) -> dict[str, Any]:
    """What the step would change, and what stands in its way."""
    warnings = []
    if plan.candidate and plan.candidate != bundle:
        ending = gettext("This ends the trial or the rollout of %(bundle)s.")
        warnings.append(ending % {"bundle": plan.candidate})
    if bundle is None:
        return {"warnings": warnings}
    standing = Standing.of(bundle, plan)
    if not standing.objection and (doubt := gate.earlier_misconduct(bundle)):
        warnings.append(doubt)
    return {"warnings": warnings, "objection": standing.objection, "diff": diffs.between(plan.stable, bundle)}
