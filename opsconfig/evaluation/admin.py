"""Evaluations and baseline reports, as ops staff ask for them, read them and hear them."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Count, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from core.admin import OpsAdmin
from core.media import playback
from core.models import Job, User
from opsconfig import releases
from opsconfig.evaluation import baseline, gate, report, runs, suite
from opsconfig.evaluation.models import Baseline, Listening, Run, Take, name_of
from opsconfig.evaluation.record import BLOCKING, NEUTRAL
from opsconfig.models import AgentBundle
from providers.ports import SAMPLE_RATE
from providers.sound import audio


class StartForm(forms.Form):
    bundle = forms.ModelChoiceField(
        AgentBundle.objects.order_by("-number"),
        label=_("agent bundle"),
        required=False,
        empty_label=_("The current release"),
    )


class ListeningForm(forms.ModelForm[Listening]):
    class Meta:
        model = Listening
        fields = ["verdict", "on_device", "note"]
        widgets = {"verdict": forms.RadioSelect, "note": forms.Textarea({"rows": 2})}


class ReportAdmin(OpsAdmin[Any]):
    """Its rows are asked for, and never written in a form."""

    view_on_site = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(f"evaluation.add_{self.opts.model_name}")

    def require(self, allowed: bool) -> None:
        if not allowed:
            raise PermissionDenied

    def shown(self, request: HttpRequest, object_id: object) -> Any:
        self.require(self.has_view_permission(request))
        try:
            return get_object_or_404(self.model, pk=object_id)
        except ValidationError:
            raise Http404 from None

    def page(self, request: HttpRequest, template: str, title: object, **context: Any) -> HttpResponse:
        context |= {**self.admin_site.each_context(request), "opts": self.opts, "title": title}
        return TemplateResponse(request, f"admin/evaluation/{template}.html", context)


@admin.register(Run)
class RunAdmin(ReportAdmin):
    about = _("Invented elders try a bundle before any real one meets it.")
    list_display = ["subject", "state", "progress", "suite", "requested_by", "began"]
    list_select_related = ["bundle", "requested_by"]
    list_filter = ["state"]
    fields = ["state"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Run]:
        rows: QuerySet[Run] = super().get_queryset(request)
        return rows.annotate(takes_made=Count("takes"))

    @admin.display(description=_("agent bundle"))
    def subject(self, run: Run) -> str:
        return name_of(run.bundle)

    @admin.display(description=_("calls played"))
    def progress(self, run: Any) -> str:
        return f"{run.takes_made} / {run.takes_wanted}"

    @admin.display(description=_("asked for"))
    def began(self, run: Run) -> Any:
        return run.created_at

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("start/<uuid:bundle_id>/", view(require_POST(self.start)), name="evaluation_run_start"),
            path("stop/<uuid:run_id>/", view(require_POST(self.stop)), name="evaluation_run_stop"),
            path("audio/<uuid:take_id>/", view(require_safe(self.recording)), name="evaluation_run_audio"),
            *super().get_urls(),
        ]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        self.require(self.has_add_permission(request))
        newest = AgentBundle.objects.order_by("number").last()
        form = StartForm(request.POST if request.method == "POST" else None, initial={"bundle": newest})
        if form.is_valid():
            return self._begin(request, form.cleaned_data["bundle"] or releases.current())
        return self.page(
            request, "start", gettext("Evaluate a bundle"), form=form, scripts=len(suite.required().scripts)
        )

    def start(self, request: HttpRequest, bundle_id: UUID) -> HttpResponse:
        self.require(self.has_add_permission(request))
        return self._begin(request, get_object_or_404(AgentBundle, pk=bundle_id))

    def stop(self, request: HttpRequest, run_id: UUID) -> HttpResponse:
        self.require(self.has_add_permission(request))
        run = get_object_or_404(Run, pk=run_id)
        runs.stop(run)
        return redirect(run)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        run = self.shown(request, object_id)
        may_judge = request.user.has_perm("evaluation.add_listening") and run.state != Run.State.RUNNING
        form = ListeningForm(request.POST if request.method == "POST" else None)
        if form.is_bound:
            self.require(may_judge)
        if form.is_valid():
            Listening.objects.update_or_create(form.cleaned_data, run=run, listener=_operator(request))
            self.message_user(request, gettext("Your verdict is recorded."))
            return redirect(request.path)
        scenes = report.scenes(run)
        return self.page(
            request,
            "run",
            str(run),
            run=run,
            names=[name_of(bundle) for bundle in run.sides.values()],
            played=sum(len(scene.takes) for scene in scenes),
            job=Job.objects.filter(kind=runs.EVALUATE, target_id=run.pk).first(),
            reasons=gate.reasons(run),
            objection=gate.objection(run.bundle) if run.state == Run.State.PASSED else "",
            figures=report.table(run.figures, run.objections),
            scenes=scenes,
            blocking=BLOCKING,
            neutral=NEUTRAL,
            listenings=run.listenings.select_related("listener").order_by("created_at"),
            form=form if may_judge else None,
            may_repeat=self.has_add_permission(request),
        )

    def recording(self, request: HttpRequest, take_id: UUID) -> HttpResponse:
        """`?format=wav` is for browsers that play no Ogg."""
        self.require(self.has_view_permission(request))
        try:
            with get_object_or_404(Take.objects.exclude(audio=""), pk=take_id).audio.open("rb") as file:
                ogg = file.read()
        except FileNotFoundError:
            raise Http404 from None
        if request.GET.get("format") == "wav":
            return playback.ranged(
                request, audio.to_wav(audio.decode(ogg, SAMPLE_RATE).samples, SAMPLE_RATE), "audio/wav"
            )
        return playback.ranged(request, ogg, "audio/ogg")

    def _begin(self, request: HttpRequest, bundle: AgentBundle | None) -> HttpResponse:
        return redirect(runs.request(bundle, _operator(request)))


@admin.register(Baseline)
class BaselineAdmin(ReportAdmin):
    about = _("What runs now, and which of it is verified or only configured.")
    list_display = ["taken", "requested_by"]
    list_select_related = ["requested_by"]
    fields = ["requested_by"]

    @admin.display(description=_("asked for"))
    def taken(self, row: Baseline) -> Any:
        return row.created_at

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        self.require(self.has_add_permission(request))
        if request.method == "POST":
            return redirect("admin:evaluation_baseline_change", baseline.request(_operator(request)).pk)
        return self.page(request, "take_baseline", gettext("Take a baseline report"))

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        row = self.shown(request, object_id)
        job = Job.objects.filter(kind=baseline.TAKE, target_id=row.pk).first()
        sections = baseline.sections(row.report) if row.report else []
        return self.page(request, "baseline", str(row), row=row, job=job, sections=sections)


def _operator(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user
