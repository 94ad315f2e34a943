from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Case, OuterRef, QuerySet, Subquery, Sum, When
from django.http import HttpRequest
from django.template.defaultfilters import floatformat
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core import clock
from core.admin import EditableAdmin, OpsAdmin, badge
from core.usage import quotas
from core.usage.models import TOKENS, UNITS, Price, Quota, Spending


@admin.register(Spending)
class SpendingAdmin(OpsAdmin[Spending]):
    about = _("Tokens and cost by month and model. What a provider did not state is estimated.")
    list_display = ["when", "payer", "service", "model", "requests", "tokens", "estimated_tokens", "priced"]
    fields = ["when", "payer", "service", "model", "requests", *UNITS, "tokens", "estimated_tokens", "priced"]
    list_select_related = ["organisation"]
    list_filter = ["service"]
    search_fields = ["organisation__name", "organisation__id__startswith", "model"]
    search_help_text = _("Search by organisation or model.")
    ordering = ["-month", "-tokens"]

    @admin.display(description=_("month"), ordering="month")
    def when(self, line: Spending) -> str:
        return f"{line.month:%Y-%m}"

    @admin.display(description=_("organisation"), ordering="organisation__name")
    def payer(self, line: Spending) -> str:
        return str(line.organisation or gettext("Evaluations and checks"))

    @admin.display(description=_("cost"), ordering="cost")
    def priced(self, line: Spending) -> str:
        return badge(gettext("No price"), "warn") if line.cost is None else floatformat(line.cost, "2g")


class Reviewing(EditableAdmin[Any]):
    """A change takes effect from each call's next reply."""

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        quotas.apply_prices()

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        super().delete_model(request, obj)
        quotas.apply_prices()

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        super().delete_queryset(request, queryset)
        quotas.apply_prices()


@admin.register(Price)
class PriceAdmin(Reviewing):
    about = _("What each model costs, all in one currency. A change reprices this month only.")
    list_display = ["model", "input_tokens", "cached_tokens", "output_tokens", "seconds", "characters"]
    fieldsets = [
        (None, {"fields": ["model"]}),
        (_("For a million tokens"), {"fields": TOKENS}),
        (_("For speech"), {"fields": ["seconds", "characters"]}),
    ]
    ordering = ["model"]


class QuotaForm(forms.ModelForm[Quota]):
    def clean_organisation(self) -> object:
        organisation = self.cleaned_data["organisation"]
        if not organisation and Quota.objects.filter(organisation=None).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError(gettext("Every other organisation has a quota already. Change that one."))
        return organisation


@admin.register(Quota)
class QuotaAdmin(Reviewing):
    about = _("Past its monthly quota an organisation gets the built-in engine. Calls, hearing and alerts go on.")
    form = QuotaForm
    list_display = ["payer", "tokens", "tokens_used", "cost", "cost_so_far", "standing"]
    fields = ["organisation", "tokens", "cost"]
    autocomplete_fields = ["organisation"]
    search_fields = ["organisation__name", "organisation__id__startswith"]
    ordering = [Case(When(organisation=None, then=0), default=1), "organisation__name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Quota]:
        spent = quotas.this_month().filter(organisation=OuterRef("organisation")).values("organisation")
        used = {f"{name}_used": Subquery(spent.annotate(all=Sum(name)).values("all")) for name in ("tokens", "cost")}
        listed: QuerySet[Quota] = super().get_queryset(request).select_related("organisation").annotate(**used)
        return listed

    @admin.display(description=_("organisation"))
    def payer(self, quota: Quota) -> str:
        return str(quota)

    @admin.display(description=_("tokens this month"))
    def tokens_used(self, quota: Any) -> str | None:
        return floatformat(quota.tokens_used or 0, "0g") if quota.organisation else None

    @admin.display(description=_("cost this month"))
    def cost_so_far(self, quota: Any) -> str | None:
        return floatformat(quota.cost_used or 0, "2g") if quota.organisation else None

    @admin.display(description=_("state"))
    def standing(self, quota: Quota) -> str | None:
        if not quota.organisation:
            return None
        until = quota.organisation.over_quota_until
        is_over = until and until > clock.now()
        return badge(gettext("Over quota"), "bad") if is_over else badge(gettext("Within quota"), "good")
