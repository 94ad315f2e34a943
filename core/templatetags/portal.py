"""The portal's small vocabulary of tags and filters."""

from datetime import datetime, timedelta

from django import template
from django.forms.boundfield import BoundWidget
from django.forms.utils import flatatt
from django.utils import formats, timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from core import clock
from core.models import Derived, Elder, SourceKind
from core.portal import navigation
from core.sources import overlays
from providers import registry

register = template.Library()


@register.simple_tag(takes_context=True)
def sections(context: template.Context) -> navigation.Menu:
    return navigation.menu(context["scope"], context["request"].path)


@register.simple_tag
def icon(name: str) -> str:
    return format_html('<svg class="icon" aria-hidden="true"><use href="#i-{}"/></svg>', name)


@register.filter
def tick(option: BoundWidget) -> str:
    """`option.tag` renders three templates, which is too slow for a list of all her stories."""
    data = option.data
    attributes = flatatt(data["attrs"])
    return format_html(
        '<input type="{}" name="{}" value="{}"{}>', data["type"], data["name"], data["value"], attributes
    )


@register.filter(expects_localtime=True)
def day(moment: datetime) -> str:
    nearby = {timedelta(0): _("Today"), timedelta(days=1): _("Yesterday")}
    return str(nearby.get(timezone.localdate(clock.now()) - moment.date()) or formats.date_format(moment))


@register.filter(expects_localtime=True)
def day_and_time(moment: datetime) -> str:
    return f"{day(moment)} {moment:%H:%M}"


@register.filter
def offset(milliseconds: int) -> str:
    """As a player shows it."""
    minutes, seconds = divmod(milliseconds // 1000, 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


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
