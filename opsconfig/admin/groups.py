"""Making device groups, and putting the devices chosen in the fleet's list into one."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from opsconfig.admin.base import Reasoned, ReleasingAdmin, require
from opsconfig.models import DeviceGroup
from opsconfig.publishing import fleet, groups

FLEET = "admin:devices_device_changelist"


class GroupForm(Reasoned):
    name = forms.CharField(label=_("Group name"), max_length=60)


class AssignForm(Reasoned):
    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request, initial={"device": request.GET.getlist("device")})
        self.fields["device"] = forms.ModelMultipleChoiceField(
            fleet.devices(),
            widget=forms.MultipleHiddenInput,
            error_messages={"required": _("Choose devices in the list of devices first.")},
        )
        self.fields["group"] = forms.ModelChoiceField(
            DeviceGroup.objects.order_by("name"), label=_("Device group"), required=False, empty_label=_("No group")
        )
        if request.user.has_perm("opsconfig.add_devicegroup"):
            self.fields["name"] = forms.CharField(label=_("Or a new group, named"), max_length=60, required=False)


@admin.register(DeviceGroup)
class DeviceGroupAdmin(ReleasingAdmin[DeviceGroup]):
    about = _("Sets of devices that a rollout can reach first.")
    list_display = fields = ("name", "members")
    ordering = ["name"]

    def get_urls(self) -> list[URLPattern]:
        return [self.route("assign/", self.assign, "assign"), *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[DeviceGroup]:
        return super().get_queryset(request).annotate(size=Count("devices"))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("opsconfig.add_devicegroup")

    @admin.display(description=_("devices"))
    def members(self, group: Any) -> str:
        return format_html('<a href="{}?group__id__exact={}">{}</a>', reverse(FLEET), group.pk, group.size)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        require(self.has_add_permission(request))
        form = GroupForm(request)

        def act(**answers: Any) -> HttpResponse:
            groups.create(**answers)
            messages.success(request, _("The group is made. Tick its devices here, and put them in it."))
            return redirect(FLEET)

        return form.attempt(act) or self.step(request, _("Make a device group"), form, _("Save"))

    def assign(self, request: HttpRequest) -> HttpResponse:
        require(request.user.has_perm("opsconfig.change_devicegroup"))
        form = AssignForm(request)

        @transaction.atomic
        def act(device: QuerySet[Any], group: DeviceGroup | None, name: str = "", **signature: Any) -> HttpResponse:
            group = groups.create(name, **signature) if name else group
            moved = groups.assign([each.pk for each in device], group, **signature)
            messages.success(request, gettext("Devices moved: %(count)d.") % {"count": moved})
            return redirect(FLEET)

        effect = gettext("Devices chosen: %(count)d. From its next call, each runs what its new group runs.")
        count = len(form["device"].value() or ())
        title = _("Choose a group for these devices")
        return form.attempt(act) or self.step(request, title, form, _("Save"), effect=effect % {"count": count})
