"""Ops staff edit the emergency numbers, and see which alerts reached no one. They see no one's words."""

import re
import unicodedata
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from companion.replies.data import load
from companion.safety.models import Alert, CrisisNumbers
from companion.safety.scripts import NUMBERS
from core.admin import EditableAdmin, OpsAdmin
from core.models import Elder
from core.notifications.models import Delivery

DIALLABLE = re.compile(r"\+?[0-9][0-9 -]*[0-9]")


def _shipped(region: str) -> dict[str, str]:
    return dict(load("phrases", "numbers").get(region.upper(), {}))


class NumbersForm(forms.ModelForm[CrisisNumbers]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        shipped = _shipped(self.initial.get("region") or "")
        for name in self.fields.keys() & NUMBERS:
            self.fields[name].widget.attrs["inputmode"] = "tel"
            if number := shipped.get(name):
                self.fields[name].widget.attrs["placeholder"] = number
                self.fields[name].help_text = gettext("Left empty, it is %(number)s.") % {"number": number}

    def clean(self) -> dict[str, Any]:
        """It is read aloud in an emergency, so it must be a number and nothing else."""
        for name in NUMBERS:
            number = self.cleaned_data[name] = unicodedata.normalize("NFKC", self.cleaned_data.get(name, ""))
            if number and not DIALLABLE.fullmatch(number):
                self.add_error(name, gettext("Write digits only, with spaces or hyphens if you like."))
        return self.cleaned_data


@admin.register(CrisisNumbers)
class CrisisNumbersAdmin(EditableAdmin[CrisisNumbers]):
    about = _("Whom the companion tells her to ring. A change reaches calls that start from then on.")
    form = NumbersForm
    fields = ("region", *NUMBERS)
    ordering = ["region"]
    actions = None
    change_list_template = "admin/console/numbers.html"

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        """Every region's numbers as they are spoken, corrected or not."""
        rows, regions = {row.region: row for row in CrisisNumbers.objects.all()}, []
        for region, label in Elder.Region.choices:
            row = rows.get(region)
            corrected = {name: number for name in NUMBERS if (number := getattr(row, name, ""))}
            spoken = _shipped(region) | corrected
            spoken.setdefault("fire", spoken.get("ambulance", ""))
            regions.append((region, label, row, [(spoken.get(name), name in corrected) for name in NUMBERS]))
        headings = [capfirst(getattr(CrisisNumbers, name).field.verbose_name) for name in NUMBERS]
        return super().changelist_view(request, {"regions": regions, "headings": headings})


@admin.register(Alert)
class AlertAdmin(OpsAdmin[Alert]):
    about = _("Emergencies, and whether anyone was reached. No words.")
    fields = list_display = ("created_at", "kind", "whose", "delivered", "acknowledged")
    readonly_fields = fields
    list_filter = ("kind",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Alert]:
        delivered = Delivery.objects.filter(notice=OuterRef("notice"), state=Delivery.State.DELIVERED)
        return super().get_queryset(request).select_related("notice").annotate(is_delivered=Exists(delivered))

    @admin.display(boolean=True, description=_("Delivered"))
    def delivered(self, alert: Alert) -> bool:
        return bool(vars(alert)["is_delivered"])

    @admin.display(boolean=True, description=_("Acknowledged"))
    def acknowledged(self, alert: Alert) -> bool:
        return not alert.is_open
