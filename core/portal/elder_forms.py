"""The form that enrols an elder and later holds her settings."""

from typing import Any, cast

from django import forms
from django.utils.translation import gettext_lazy as _

from core.models import Elder
from core.models.elders import time_zones
from core.people import elders
from providers import registry
from providers.ports import Dialect

FAMILIAR_ZONES = {
    "Asia/Shanghai": _("Beijing time"),
    "Asia/Taipei": _("Taipei"),
    "Asia/Hong_Kong": _("Hong Kong and Macau"),
    "Asia/Singapore": _("Singapore and Malaysia"),
    "Asia/Tokyo": _("Tokyo"),
    "Australia/Sydney": _("Sydney and Melbourne"),
    "Pacific/Auckland": _("Auckland"),
    "Europe/London": _("London"),
    "Europe/Paris": _("Paris and Berlin"),
    "America/New_York": _("New York and Toronto"),
    "America/Chicago": _("Chicago and Houston"),
    "America/Los_Angeles": _("Los Angeles and Vancouver"),
}
CONTINENTS = ("Africa/", "America/", "Asia/", "Atlantic/", "Australia/", "Europe/", "Indian/", "Pacific/")
FITS = {"good": "%(dialect)s", "rough": _("%(dialect)s (often misheard)"), "none": _("%(dialect)s (not understood)")}


def zone_choices(current: str) -> list[Any]:
    others = {zone for zone in time_zones() if zone.startswith(CONTINENTS)} | {current}
    rest = [(zone, zone.replace("_", " ")) for zone in sorted(others - FAMILIAR_ZONES.keys())]
    return [*FAMILIAR_ZONES.items(), (_("Other places"), rest)]


def dialect_label(dialect: Elder.Dialect) -> str:
    return str(FITS[registry.dialect_fit(cast(Dialect, dialect.value))]) % {"dialect": dialect.label}


class ElderForm(forms.ModelForm[Elder]):
    """Never saved: `core.people.elders` takes its cleaned data."""

    class Meta:
        model = Elder
        fields = elders.SETTINGS
        labels = {
            "name": _("Name"),
            "address": _("What should Weilu call them?"),
            "birth_year": _("Year of birth"),
            "script": _("Captions and stories are written in"),
            "dialect": _("They speak"),
            "region": _("They live in"),
            "time_zone": _("Their local time"),
            "preferences": _("How do they like to talk?"),
            "needs_memory_support": _("Needs support with memory"),
        }
        help_texts = {
            "address": _("Such as Mrs Lin or Grandpa Wang. Left empty, Weilu makes none up."),
            "birth_year": _("Four digits, such as 1942."),
            "dialect": _("Weilu cannot understand every dialect. Typing always works."),
            "preferences": _("Such as “keep replies short”."),
            "needs_memory_support": _(
                "When they say something that differs from before, Weilu asks you to check it first."
            ),
        }
        widgets = {"preferences": forms.Textarea({"rows": 2}), "name": forms.TextInput({"autocomplete": "off"})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["birth_year"].widget.attrs["inputmode"] = "numeric"
        self.fields["dialect"].widget.choices = [(each.value, dialect_label(each)) for each in Elder.Dialect]
        zone = self.get_initial_for_field(self.fields["time_zone"], "time_zone")
        self.fields["time_zone"].widget = forms.Select(choices=zone_choices(zone))
