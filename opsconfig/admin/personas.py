"""Writing a persona version, and reading one beside the last."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from core.models import Elder
from opsconfig import releases
from opsconfig.admin.base import Reasoned, ReleasingAdmin, require
from opsconfig.models import AgentBundle, PersonaVersion
from opsconfig.models.bundles import PERSONA_FIELDS
from opsconfig.publishing import bundles, diffs


def rules_field(label: Any) -> forms.CharField:
    return forms.CharField(
        label=label,
        help_text=_("For a language model or a speech-to-speech vendor. The built-in engine does not read it."),
        widget=forms.Textarea({"rows": 16}),
    )


class PersonaForm(Reasoned):
    rules = rules_field(_("Rules"))


@admin.register(PersonaVersion)
class PersonaVersionAdmin(ReleasingAdmin[PersonaVersion]):
    about = _("The rules that the companion talks by, in each language.")
    list_display = fields = ("__str__", "reason", "actor", "created_at")
    list_select_related = ["actor"]
    list_filter = ["language"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("opsconfig.add_personaversion")

    def has_view_permission(self, request: HttpRequest, obj: PersonaVersion | None = None) -> bool:
        return self.has_add_permission(request) or super().has_view_permission(request, obj)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        """The language is in the address, so that one language's rules cannot be saved as another's."""
        require(self.has_add_permission(request))
        asked = request.GET.get("language", "")
        language = Elder.Script(asked) if asked in Elder.Script.values else Elder.Script.SIMPLIFIED
        form = PersonaForm(request, initial={"rules": bundles.rules_of(releases.current())[language]})

        def act(**answers: Any) -> HttpResponse:
            version = bundles.write_persona(language.value, **answers)
            messages.success(request, _("Saved. It reaches no call until a bundle with it is released."))
            return redirect("admin:opsconfig_personaversion_change", version.pk)

        title = _("Write a persona: %(language)s") % {"language": language.label}
        return form.attempt(act) or self.step(request, title, form, _("Save"), languages=Elder.Script.choices)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        version = self.viewed(request, object_id)
        earlier = PersonaVersion.objects.filter(language=version.language, number=version.number - 1).first()
        return self.page(
            request,
            "persona",
            version,
            version=version,
            earlier=earlier,
            lines=diffs.lines((earlier or releases.shipped(version.language)).rules, version.rules),
            bundles=AgentBundle.objects.filter(**{PERSONA_FIELDS[version.language]: version}).order_by("-number")[:20],
        )
