"""The portal's small vocabulary of tags and filters."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django import template
from django.urls import reverse
from django.utils import formats, timezone
from django.utils.functional import Promise
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from core import clock, overlays
from core.models import Derived, Elder, SourceKind
from providers import registry

register = template.Library()


class Section(NamedTuple):
    route: str
    label: str | Promise
    about: str | Promise = ""
    managers_only: bool = False


EVERYDAY = (
    Section("overview", _("Overview")),
    Section("stories", _("Stories")),
    Section("memories", _("Memories")),
    Section("conversations", _("Conversations")),
)
OCCASIONAL = (
    Section("consents", _("Consents"), _("What may be kept and shared")),
    Section("devices", _("Devices"), _("The devices they talk through")),
    Section("people", _("Family access"), _("Who can see these pages")),
    Section("settings", _("Settings"), _("Name, language and local time"), managers_only=True),
    Section("call_settings", _("Talking"), _("How long Weilu waits, and how it speaks"), managers_only=True),
    Section("history", _("History"), _("Who changed what, and when"), managers_only=True),
    Section("data", _("Download or erase"), _("Take a copy, or leave nothing behind"), managers_only=True),
)


@register.simple_tag(takes_context=True)
def sections(context: template.Context) -> dict[str, Any]:
    scope, path = context["scope"], context["request"].path

    def links(group: Iterable[Section]) -> list[dict[str, Any]]:
        return [
            {
                **section._asdict(),
                "url": (url := reverse(section.route, args=[scope.elder.pk])),
                "current": path == url if section.route == "overview" else path.startswith(url),
            }
            for section in group
            if scope.may_manage or not section.managers_only
        ]

    everyday = links(EVERYDAY)
    in_more = not any(link["current"] for link in everyday)
    return {"everyday": everyday, "occasional": links(OCCASIONAL), "in_more": in_more}


@register.simple_tag
def icon(name: str) -> str:
    return format_html('<svg class="icon" aria-hidden="true"><use href="#i-{}"/></svg>', name)


@register.filter(expects_localtime=True)
def day(moment: datetime) -> str:
    nearby = {timedelta(0): _("Today"), timedelta(days=1): _("Yesterday")}
    return str(nearby.get(timezone.localdate(clock.now()) - moment.date()) or formats.date_format(moment))


@register.filter(expects_localtime=True)
def day_and_time(moment: datetime) -> str:
    return f"{day(moment)} {moment:%H:%M}"


@register.filter
def sources(row: Derived) -> list[overlays.Source]:
    """Prefetch `overlays.SPAN_DETAILS` first."""
    return overlays.sources(row.spans.all())


@register.filter
def is_note(source: overlays.Source) -> bool:
    return source.kind == SourceKind.OBSERVATION


@register.filter
def dialect_fit(elder: Elder) -> str:
    return registry.dialect_fit(elder.spoken)
