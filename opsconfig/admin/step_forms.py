"""The questions that a trial and a rollout ask."""

from typing import Any

from django import forms
from django.db.models import F
from django.http import HttpRequest
from django.utils.timesince import timesince
from django.utils.translation import gettext_lazy as _

from opsconfig import releases
from opsconfig.admin.base import Reasoned, one_of
from opsconfig.models import AgentBundle, DeviceGroup
from opsconfig.publishing import fleet

DEVICES_OFFERED = 50
BUNDLES_OFFERED = 10


class TrialForm(Reasoned):
    def __init__(self, request: HttpRequest) -> None:
        devices, bundles = fleet.devices().select_related("elder__organisation", "group"), AgentBundle.objects.all()
        asked = request.POST if request.method == "POST" else request.GET
        device, bundle = one_of(devices, asked.get("device")), one_of(bundles, asked.get("bundle"))
        super().__init__(request, initial={"device": device, "bundle": bundle})
        stable = releases.current()
        drafts = bundles.exclude(number=stable.number if stable else 0).order_by("-number")[:BUNDLES_OFFERED]
        recent = devices.order_by(F("last_seen_at").desc(nulls_last=True))[:DEVICES_OFFERED]
        self.fields["bundle"] = _offering(
            forms.ModelChoiceField(bundles, label=_("Agent bundle")),
            {each.pk: f"{each} · {each.reason}" for each in ([bundle] if bundle else drafts)},
        )
        hint = _("Those seen last are listed. Choose any other from the list of devices.")
        self.fields["device"] = _offering(
            forms.ModelChoiceField(devices, label=_("Device"), help_text=hint),
            {each.pk: describe(each) for each in (device, *recent) if each},
        )


class RolloutForm(Reasoned):
    extent = forms.ChoiceField(
        label=_("To whom"),
        choices=[("some", _("Some: the groups and the share below")), ("everyone", _("Everyone"))],
        initial="some",
        widget=forms.RadioSelect,
    )
    groups = forms.ModelMultipleChoiceField(
        DeviceGroup.objects.order_by("name"),
        label=_("Device groups"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    percent = forms.IntegerField(
        label=_("Percentage of all the others"),
        min_value=0,
        max_value=100,
        required=False,
        help_text=_("Whoever is in a smaller share stays in a larger one."),
    )

    def __init__(self, request: HttpRequest, **options: Any) -> None:
        super().__init__(request, **options)
        if not DeviceGroup.objects.exists():
            del self.fields["groups"]


def describe(device: Any) -> str:
    """Not by its name, which her family chose."""
    seen = _("seen %(time)s ago") % {"time": timesince(device.last_seen_at, depth=1)} if device.last_seen_at else ""
    owner = device.elder.organisation.name if device.elder else ""
    return " · ".join(
        map(str, filter(None, (str(device.pk)[:8], device.get_kind_display(), owner, device.group, seen)))
    )


def _offering(field: "forms.ModelChoiceField[Any]", offered: dict[Any, str]) -> forms.Field:
    """It lists a few, and accepts any."""
    field.widget.choices = [("", "—"), *offered.items()]
    return field
