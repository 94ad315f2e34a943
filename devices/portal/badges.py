"""A glance in a few words each, the worrying first."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.models import Elder
from core.templatetags.portal import day_and_time
from devices.glances import Glance


class Badge(NamedTuple):
    text: str
    tone: Literal["danger", "caution", "good", ""] = ""


def of(glance: Glance) -> list[Badge]:
    kinds = dict.fromkeys(alert.get_kind_display() for alert in glance.alerts)
    alerts = [Badge(kind, "danger") for kind in kinds]
    if glance.elder.presence == Elder.Presence.DECEASED:
        return [*alerts, Badge(_("Memorial archive"))]
    if not glance.at_home:
        return [*alerts, Badge(glance.elder.get_presence_display())]
    return [*alerts, _talk(glance), *_device(glance)]


def _talk(glance: Glance) -> Badge:
    days = glance.days_since_talk
    if not glance.consented:
        return Badge(_("Consent is missing"), "caution")
    if days is None:
        return Badge(_("Has not talked yet"))
    if days <= 0:
        return Badge(_("Talked today"), "good")
    if glance.silent_since:
        return Badge(ngettext("Silent for %(days)d day", "Silent for %(days)d days", days) % {"days": days}, "caution")
    return Badge(_("Has not talked today"))


def _device(glance: Glance) -> Iterator[Badge]:
    if glance.online:
        yield Badge(_("Device online"), "good")
    elif glance.last_seen:
        with timezone.override(glance.elder.zone):
            when = day_and_time(timezone.localtime(glance.last_seen))
        yield Badge(_("Device last seen: %(when)s") % {"when": when}, "caution" if glance.unreachable else "")
    elif not glance.elder.ward_id:
        yield Badge(_("No device yet"), "caution")
