"""The fleet. Ops staff see which devices are alive and what they run, but no code or name, and cannot bind one."""

from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from django.contrib import admin, messages
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.timesince import timesince
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core import clock
from core.admin import OpsAdmin, badge, short_id
from core.models import Elder
from devices.models import Device
from opsconfig import releases
from opsconfig.console import figures

RECENTLY = timedelta(days=1)
SILENT = timedelta(days=7)
MOST_MOVED = 100
"""Their ids travel in an address."""


def fleet() -> QuerySet[Device]:
    """Naming the few throwaway elders saves joining every device to its organisation."""
    throwaways = Elder.objects.filter(organisation__throwaway=True)
    return Device.objects.exclude(elder=None, ward=None).exclude(elder__in=throwaways)


def _seen() -> dict[str, Q]:
    recently, silent = clock.now() - RECENTLY, clock.now() - SILENT
    return {
        "day": Q(last_seen_at__gte=recently),
        "week": Q(last_seen_at__lt=recently, last_seen_at__gte=silent),
        "silent": Q(last_seen_at__lt=silent) | Q(last_seen_at=None),
    }


figures.count_fleet.append(lambda: figures.counted(fleet(), _seen()))


class SeenFilter(admin.SimpleListFilter):
    title, parameter_name = _("last seen"), "seen"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("day", _("Within a day")), ("week", _("Within a week")), ("silent", _("Not for over a week"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Device]) -> QuerySet[Device]:
        return queryset.filter(_seen().get(self.value() or "", Q()))


@admin.register(Device)
class DeviceAdmin(OpsAdmin[Device]):
    about = _("Every paired device: when it was last seen, its firmware, its group and the bundle that it runs.")
    list_display = ["device", "seen", "kind", "board", "firmware", "group", "runs", "whose"]
    fields = ["id", "kind", "board", "firmware", "group", "runs", "elder", "paired_at", "last_seen_at"]
    list_filter = [SeenFilter, "kind", "firmware", "board", "group"]
    search_fields = ["id__startswith", "elder__id__startswith", "elder__organisation__name"]
    search_help_text = _("Search by id or organisation.")
    ordering = [F("last_seen_at").desc(nulls_last=True)]
    actions = ["put_in_group", "try_bundle"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Device]:
        return fleet().select_related("group")

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        listing, plan = super().get_changelist_instance(request), releases.plan()
        for device in listing.result_list:
            vars(device)["plan"] = plan
        return listing

    @admin.display(description=_("device"))
    def device(self, device: Device) -> str | None:
        return short_id(device.pk)

    @admin.display(description=_("last seen"), ordering="last_seen_at")
    def seen(self, device: Device) -> str:
        if not device.last_seen_at:
            return badge(gettext("Never"), "bad")
        ago = clock.now() - device.last_seen_at
        words = gettext("%(time)s ago") % {"time": timesince(device.last_seen_at, clock.now(), depth=1)}
        return badge(words, "good" if ago <= RECENTLY else "warn" if ago <= SILENT else "bad")

    @admin.display(description=_("runs"))
    def runs(self, device: Device) -> str:
        plan = vars(device).get("plan") or releases.plan()
        bundle = plan.bundle_for(device)
        name = str(bundle or gettext("The server’s defaults"))
        return badge(name, "warn") if bundle and bundle == plan.candidate else name

    @admin.action(description=_("Put the selected devices in a group"), permissions=["group"])
    def put_in_group(self, request: HttpRequest, selected: QuerySet[Device]) -> HttpResponse | None:
        return self._hand_over(request, selected, "admin:opsconfig_devicegroup_assign", MOST_MOVED)

    @admin.action(description=_("Try a bundle on the selected device"), permissions=["release"])
    def try_bundle(self, request: HttpRequest, selected: QuerySet[Device]) -> HttpResponse | None:
        return self._hand_over(request, selected, "admin:opsconfig_release_trial", 1)

    def has_group_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("opsconfig.change_devicegroup")

    def has_release_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("opsconfig.add_release")

    def _hand_over(self, request: HttpRequest, chosen: QuerySet[Device], page: str, most: int) -> HttpResponse | None:
        """To a page that asks for the reason."""
        ids = list(chosen.values_list("pk", flat=True)[: most + 1])
        if len(ids) <= most:
            return redirect(f"{reverse(page)}?{urlencode({'device': ids}, doseq=True)}")
        self.message_user(request, gettext("Select no more than %(limit)d.") % {"limit": most}, messages.ERROR)
        return None
