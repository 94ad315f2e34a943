"""The sections of an elder's pages, and who is offered each."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from core.access import Scope


def _everyone(scope: Scope) -> bool:
    return True


def _family(scope: Scope) -> bool:
    return not scope.is_staff


def _carers(scope: Scope) -> bool:
    return scope.may_care


def _managers(scope: Scope) -> bool:
    return scope.may_manage


class Section(NamedTuple):
    route: str
    label: StrOrPromise
    about: StrOrPromise = ""
    offered: Callable[[Scope], bool] = _everyone


EVERYDAY = (
    Section("overview", _("Overview")),
    Section("stories", _("Stories"), offered=_family),
    Section("memories", _("Memories"), offered=_family),
    Section("conversations", _("Conversations"), offered=_family),
)
LIFE = (
    Section("search", _("Search"), _("Find something that they said"), _family),
    Section("profile", _("Profile"), _("Their life on one page"), _family),
    Section("persons", _("People in their life"), _("Everyone they speak of"), _family),
    Section("book", _("The book"), _("Their stories, to print and to give"), _family),
    Section("family_archive", _("Family archive"), _("The whole family’s stories, by decade"), _family),
    Section("album", _("Photo album"), _("Old photos, with their stories"), _family),
    Section("timeline", _("Timeline"), _("What is told, and what is not yet"), _family),
    Section("questions", _("Ask them"), _("Send a question or a photo"), _family),
    Section("imports", _("Recordings and transcripts"), _("Bring in old tapes, interviews and memoirs"), _family),
    Section("week", _("This week"), _("Something to phone about"), _family),
)
CARE = (
    Section("alerts", _("Alerts"), _("Emergencies, and who was told")),
    Section("about_me", _("About me"), _("One sheet to print for a new carer")),
    Section("reminders", _("Reminders"), _("Appointments and birthdays")),
    Section("contacts", _("Emergency contacts"), _("Who is told, and how")),
    Section("health", _("Health"), _("Sleep, eating and aches over time"), lambda scope: scope.cleared_for_health),
    Section("observations", _("Notes"), _("What carers have noticed")),
    Section("boundaries", _("Topics to avoid"), _("Sore subjects, and people who have died")),
    Section("presence", _("Home or away"), _("Hospital stays, and their ward"), _carers),
)
SETTING_UP = (
    Section("consents", _("Consents"), _("What may be kept and shared")),
    Section("devices", _("Devices"), _("The devices they talk through")),
    Section("people", _("Family access"), _("Who can see these pages")),
    Section("visits", _("Access log"), _("Who looked at what, and when"), _family),
    Section("settings", _("Settings"), _("Name, language and local time"), _managers),
    Section("call_settings", _("Talking"), _("How long Weilu waits, and how it speaks"), _managers),
    Section(
        "misfiled",
        _("Move a call"),
        _("When it was filed under the wrong person"),
        lambda scope: scope.may_care and (scope.may_manage or scope.is_staff),
    ),
    Section("history", _("History"), _("Who changed what, and when"), _managers),
    Section("data", _("Download or erase"), _("Take a copy, or leave nothing behind"), _managers),
)
GROUPS = ((_("Their life"), LIFE), (_("Looking after them"), CARE), (_("Privacy and set-up"), SETTING_UP))
TABS = 4


@dataclass(frozen=True)
class Link:
    route: str
    label: StrOrPromise
    about: StrOrPromise
    url: str
    current: bool


@dataclass(frozen=True)
class Group:
    label: StrOrPromise
    links: list[Link]

    @property
    def current(self) -> bool:
        return any(link.current for link in self.links)


@dataclass(frozen=True)
class Menu:
    everyday: Group
    groups: list[Group]


def menu(scope: Scope, path: str) -> Menu:
    """Care staff have no stories to read, so their tabs are filled from the care pages."""

    def links(sections: Iterable[Section]) -> list[Link]:
        found = []
        for route, label, about, offered in sections:
            if offered(scope):
                url = reverse(route, args=[scope.elder.pk])
                found.append(
                    Link(route, label, about, url, path == url if route == "overview" else path.startswith(url))
                )
        return found

    tabs = [section for section in EVERYDAY + CARE if section.offered(scope)][:TABS]
    groups = (Group(label, links(each for each in sections if each not in tabs)) for label, sections in GROUPS)
    return Menu(Group("", links(tabs)), [group for group in groups if group.links])
