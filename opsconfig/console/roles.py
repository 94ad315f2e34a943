"""Staff roles. Django would offer four permissions on every table, in English, and most of them open nothing here."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin
from django.contrib.auth.models import Group, Permission
from django.db.models import ManyToManyField
from django.http import HttpRequest
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core.admin import EditableAdmin
from core.support.grants import TEAM
from opsconfig.console import vocabulary

POWERS = {
    "opsconfig.add_release": _("Try, roll out and roll back a bundle"),
    "opsconfig.add_agentbundle": _("Draft a bundle"),
    "opsconfig.add_personaversion": _("Write a persona"),
    "opsconfig.add_checkpoint": _("Save a checkpoint"),
    "opsconfig.add_devicegroup": _("Make a device group"),
    "opsconfig.change_devicegroup": _("Move devices between groups"),
    "evaluation.add_run": _("Evaluate a bundle"),
    "evaluation.add_listening": _("Record how an evaluation sounds"),
    "evaluation.add_baseline": _("Take a baseline report"),
    "usage.view_tally": _("View dashboard figures"),
    "core.change_job": _("Retry and close dead letters"),
    "viking.change_record": _("Compare a record with Viking"),
    "viking.change_identity": _("Compare an elder’s copies with Viking"),
    "core.change_user": _("Lock and unlock accounts"),
    TEAM: _("Use the access that families grant to the support team"),
}
UNGUARDED = {"console.deadletter", "support.grant"}
"""Their pages ask for no permission of their own."""


class RoleAdmin(GroupAdmin):
    about = _("What each kind of staff may see and do.")
    filter_horizontal = ()

    def formfield_for_manytomany(
        self, db_field: "ManyToManyField[Any, Any]", request: HttpRequest | None = None, **kwargs: Any
    ) -> forms.ModelMultipleChoiceField[Permission]:
        keys = Permission.objects.values_list("content_type__app_label", "codename", "pk")
        ids = {f"{app}.{codename}": pk for app, codename, pk in keys}
        field = forms.ModelMultipleChoiceField(
            Permission.objects.all(), label=_("Permissions"), required=False, widget=forms.CheckboxSelectMultiple
        )
        field.choices = [(ids[name], label) for name, label in offered(self.admin_site).items()]
        return field


def offered(site: admin.AdminSite) -> dict[str, str]:
    """Every permission that some page asks for, in the reader's language."""
    return {name: str(label) for name, label in POWERS.items()} | dict(_on_tables(site))


def _on_tables(site: admin.AdminSite) -> Iterator[tuple[str, str]]:
    verbs = {
        "view": gettext("%(page)s: view"),
        "add": gettext("%(page)s: add"),
        "change": gettext("%(page)s: change"),
        "delete": gettext("%(page)s: delete"),
    }
    for model in sorted(site._registry, key=lambda model: vocabulary.place(model)[1]):
        table = model._meta
        if table.label_lower not in UNGUARDED:
            is_editable = model is Group or isinstance(site.get_model_admin(model), EditableAdmin)
            for verb in verbs if is_editable else ["view"]:
                label = verbs[verb] % {"page": capfirst(table.verbose_name_plural)}
                yield f"{table.app_label}.{verb}_{table.model_name}", label
