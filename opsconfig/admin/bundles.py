"""Drafting a bundle, and reading one beside another."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from opsconfig import releases
from opsconfig.admin.base import Reasoned, ReleasingAdmin, name_of, one_of, require
from opsconfig.admin.personas import rules_field
from opsconfig.admin.standing import Standing, providers_of
from opsconfig.models import AgentBundle, PersonaVersion
from opsconfig.models.bundles import PERSONA_FIELDS, SETTINGS
from opsconfig.publishing import bundles, diffs
from opsconfig.publishing.secrets import holds_secret
from providers.choices import KEY_NAME

DEFAULTS = "defaults"
"""Stands for the server's defaults where an address names a bundle."""
COMPARED_WITH = 20


def _named(*prefixes: str) -> list[str]:
    return [name for name in SETTINGS if name.startswith(prefixes)]


SECTIONS = {
    _("Pause and budgets"): _named("end_of_turn", "brief_", "recall_"),
    _("Strategy switches"): [name for name, usual in bundles.settings_of(None).items() if isinstance(usual, bool)],
    _("Language model"): _named("chat_"),
    _("Speech in"): _named("speech_in_"),
    _("Speech out"): _named("speech_out_"),
    _("Speech to speech"): _named("realtime_"),
}
HINTS = {
    "key_name": _("The name of an environment variable, such as WEILU_KEY_ARK. Never the key itself."),
    "chat_url": _("Only for an endpoint, such as https://api.deepseek.com/v1."),
    "chat_model": _("It replies, and reads the call afterwards. Empty keeps the environment's."),
    "extra_body": _("A JSON object that is added to each request."),
    "realtime_url": _("Empty for the vendor's usual address."),
    "realtime_app_id": _("For Doubao only."),
    "end_of_turn_ms": _("An elder's own setting stands above this."),
}


class DraftForm(Reasoned):
    def __init__(self, request: HttpRequest, base: AgentBundle | None, persona: PersonaVersion | None) -> None:
        rules = bundles.rules_of(base) | ({persona.language: persona.rules} if persona else {})
        initial = bundles.settings_of(base) | {PERSONA_FIELDS[language]: text for language, text in rules.items()}
        super().__init__(request, initial=initial)
        self.fields |= {name: rules_field(diffs.label(name)) for name in PERSONA_FIELDS.values()}
        self.fields |= forms.fields_for_model(AgentBundle, SETTINGS)
        for name, field in self.fields.items():
            field.help_text = next((hint for end, hint in HINTS.items() if name.endswith(end)), field.help_text)

    def sections(self) -> list[tuple[object, list[forms.BoundField], bool]]:
        """Each with whether it starts open."""
        personas = {diffs.label(name): [name] for name in PERSONA_FIELDS.values()}
        always = {"persona_hans", "end_of_turn_ms", "story_continuation"}
        return [
            (title, [self[name] for name in names], any(name in always or name in self.errors for name in names))
            for title, names in (*personas.items(), *SECTIONS.items())
        ]

    def forget_secrets(self) -> None:
        """A refused key is not sent back in the page."""
        self.data = typed = self.data.copy()  # type: ignore[attr-defined]
        for name in self.errors.keys() & set(SETTINGS):
            text = typed.get(name, "")
            is_suspect = name.endswith("key_name") and not KEY_NAME.fullmatch(text)
            if is_suspect or holds_secret(text) or (name.endswith("url") and set(text) & set("@?#")):
                typed[name] = ""


@admin.register(AgentBundle)
class AgentBundleAdmin(ReleasingAdmin[AgentBundle]):
    about = _("Personas, providers, voice, pause, budgets and switches, as one version.")
    list_display = fields = ("__str__", "reason", "actor", "created_at")
    list_select_related = ["actor"]
    ordering = ["-number"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("opsconfig.add_agentbundle")

    def has_view_permission(self, request: HttpRequest, obj: AgentBundle | None = None) -> bool:
        return self.has_add_permission(request) or super().has_view_permission(request, obj)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        require(self.has_add_permission(request))
        base = _asked_for(request.GET.get("from"), releases.current())
        persona = one_of(PersonaVersion.objects.all(), request.GET.get("persona"))
        form = DraftForm(request, base, persona)

        def act(**answers: Any) -> HttpResponse:
            rules = {language: answers.pop(name) for language, name in PERSONA_FIELDS.items()}
            bundle = bundles.draft(based_on=base, rules=rules, **answers)
            saved = gettext("%(bundle)s is saved. It reaches no call until it is evaluated and released.")
            messages.success(request, saved % {"bundle": bundle})
            return redirect("admin:opsconfig_agentbundle_change", bundle.pk)

        if done := form.attempt(act):
            return done
        if form.is_bound:
            form.forget_secrets()
        title = gettext("Draft a bundle from: %(bundle)s") % {"bundle": name_of(base)}
        return self.page(request, "draft", title, form=form, base=base.pk if base else DEFAULTS, persona=persona)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        bundle, plan = self.viewed(request, object_id), releases.plan()
        other = _asked_for(request.GET.get("against"), bundle.based_on if bundle == plan.stable else plan.stable)
        others = AgentBundle.objects.exclude(pk=bundle.pk).order_by("-number")[:COMPARED_WITH]
        values = {
            name: (diffs.label(name), diffs.shown(name, value))
            for name, value in bundles.settings_of(bundle).items()
            if value != ""
        }
        return self.page(
            request,
            "bundle",
            bundle,
            standing=Standing.of(bundle, plan),
            other=other,
            others=dict.fromkeys(filter(None, (other, *others))),
            diff=diffs.between(other, bundle),
            personas=[bundle.persona(language) for language in PERSONA_FIELDS],
            providers=providers_of(bundle),
            values=[values[name] for names in SECTIONS.values() for name in names if name in values],
        )


def _asked_for(pk: str | None, otherwise: AgentBundle | None) -> AgentBundle | None:
    return None if pk == DEFAULTS else one_of(AgentBundle.objects.all(), pk) or otherwise
