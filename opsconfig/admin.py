"""Publishing personas. Adding a version publishes it; none is ever edited or deleted."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _

from core.admin import OpsAdmin
from core.models import Elder, User
from opsconfig import releases
from opsconfig.models import PersonaVersion


class PublishForm(forms.ModelForm[PersonaVersion]):
    class Meta:
        model = PersonaVersion
        fields = ["language", "rules", "end_of_turn_ms", "reason"]
        widgets = {"rules": forms.Textarea({"rows": 24, "style": "width: 100%"})}
        help_texts = {"reason": _("Saving publishes it: every call in this language that starts from now will use it.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        language = self.fields.get("language")
        if isinstance(language, forms.ChoiceField) and not self.is_bound:
            # Changing language must load that language's rules, or one language's would be published as another's.
            shown = Elder.Script(self.initial["language"])
            language.choices = [(shown.value, shown.label)]
            links = format_html_join(" · ", '<a href="?language={}">{}</a>', Elder.Script.choices)
            language.help_text = format_html("{} {}", _("Start from the persona now running in:"), links)

    def clean_rules(self) -> str:
        return str(self.cleaned_data["rules"]).replace("\r\n", "\n")


@admin.register(PersonaVersion)
class PersonaVersionAdmin(OpsAdmin[PersonaVersion]):
    form = PublishForm
    list_display = ["created_at", "language", "running", "reason", "published_by"]
    list_select_related = ["published_by"]
    list_filter = ["language"]

    def get_fields(self, request: HttpRequest, obj: PersonaVersion | None = None) -> list[Any]:
        written = PublishForm.Meta.fields
        return [*written, "published_by", "created_at", "running"] if obj else list(written)

    def get_queryset(self, request: HttpRequest) -> QuerySet[PersonaVersion]:
        newer = PersonaVersion.objects.filter(language=OuterRef("language"), created_at__gt=OuterRef("created_at"))
        return super().get_queryset(request).annotate(replaced=Exists(newer))

    @admin.display(description=_("running"), boolean=True)
    def running(self, version: Any) -> bool:
        return not version.replaced

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("opsconfig.add_personaversion")

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        asked = request.GET.get("language", "")
        language = asked if asked in Elder.Script.values else Elder.Script.SIMPLIFIED.value
        persona = releases.running(language)
        return {"language": language, "rules": persona.rules, "end_of_turn_ms": persona.end_of_turn_ms}

    def save_model(self, request: HttpRequest, obj: PersonaVersion, form: Any, change: bool) -> None:
        assert isinstance(request.user, User)
        obj.published_by = request.user
        obj.save()
