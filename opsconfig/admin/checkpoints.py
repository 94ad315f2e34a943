"""Saving, downloading and restoring checkpoints."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin, messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from opsconfig import releases
from opsconfig.admin.base import MAY_RELEASE, RELEASES, Reasoned, ReleasingAdmin, name_of, require
from opsconfig.models import Checkpoint
from opsconfig.publishing import checkpoints, diffs, rollout


class FileForm(Reasoned):
    file = forms.FileField(label=_("Checkpoint file"))


@admin.register(Checkpoint)
class CheckpointAdmin(ReleasingAdmin[Checkpoint]):
    about = _("What ran before each release, to download or restore.")
    list_display = fields = ("__str__", "running", "automatic", "reason", "actor", "created_at")
    list_select_related = ["actor", "release__stable", "release__candidate"]
    list_filter = ["automatic"]
    ordering = ["-number"]

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("load/", self.load, "load"),
            self.route("<uuid:checkpoint_id>/file/", self.file, "file"),
            self.route("<uuid:checkpoint_id>/restore/", self.restore, "restore"),
            *super().get_urls(),
        ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("opsconfig.add_checkpoint")

    def has_view_permission(self, request: HttpRequest, obj: Checkpoint | None = None) -> bool:
        return self.has_add_permission(request) or super().has_view_permission(request, obj)

    @admin.display(description=_("running"))
    def running(self, checkpoint: Checkpoint) -> str:
        if not (release := checkpoint.release):
            return name_of(None)
        return name_of(release.stable) + (f" + {release.candidate}" if release.candidate else "")

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        require(self.has_add_permission(request))
        form = Reasoned(request)

        def act(**signature: Any) -> HttpResponse:
            return redirect("admin:opsconfig_checkpoint_change", checkpoints.save(**signature).pk)

        effect = _("It keeps the personas, bundles and firmware versions that run now, and no secret.")
        return form.attempt(act) or self.step(request, _("Save a checkpoint"), form, _("Save"), effect=effect)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        checkpoint = self.viewed(request, object_id)
        then = releases.plan_of(checkpoint.release)
        diff = diffs.between(releases.current(), then.stable)
        return self.page(request, "checkpoint", checkpoint, checkpoint=checkpoint, plan=then, diff=diff)

    def file(self, request: HttpRequest, checkpoint_id: UUID) -> HttpResponse:
        checkpoint = self.viewed(request, str(checkpoint_id))
        headers = {"Content-Disposition": f'attachment; filename="weilu-checkpoint-{checkpoint.number}.json"'}
        return HttpResponse(checkpoints.as_file(checkpoint), content_type="application/json", headers=headers)

    def restore(self, request: HttpRequest, checkpoint_id: UUID) -> HttpResponse:
        require(request.user.has_perm(MAY_RELEASE))
        checkpoint, form = get_object_or_404(Checkpoint, pk=checkpoint_id), Reasoned(request)

        def act(**signature: Any) -> HttpResponse:
            rollout.restore(checkpoint, **signature)
            messages.success(request, _("The checkpoint is restored. No conversation or story was touched."))
            return redirect(RELEASES)

        return form.attempt(act) or self.step(
            request,
            gettext("Restore %(checkpoint)s") % {"checkpoint": checkpoint},
            form,
            _("Restore this checkpoint"),
            effect=gettext("From their next call, devices run: %(bundles)s.") % {"bundles": self.running(checkpoint)},
            objection=rollout.objection_to(releases.plan_of(checkpoint.release)),
            warnings=checkpoints.drift(checkpoint),
            diff=diffs.between(releases.current(), releases.plan_of(checkpoint.release).stable) or None,
        )

    def load(self, request: HttpRequest) -> HttpResponse:
        require(request.user.has_perm("opsconfig.add_agentbundle"))
        form = FileForm(request)

        def act(file: "UploadedFile[bytes]", **signature: Any) -> HttpResponse:
            bundle = checkpoints.draft_from(file.read(checkpoints.LARGEST_FILE + 1), **signature)
            return redirect("admin:opsconfig_agentbundle_change", bundle.pk)

        effect = _("The bundle that ran for everyone becomes a draft here.")
        return form.attempt(act) or self.step(
            request, _("Draft from a checkpoint file"), form, _("Save"), effect=effect
        )
