"""How things stand now, as the tiles at the top of the index and the dashboard."""

from collections.abc import Mapping
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from memory.viking import status as viking
from opsconfig import releases
from opsconfig.console import charts, figures
from opsconfig.console.triage import Fault

LATE_SECONDS = 300
LATE_MESSAGE_SECONDS = 30


class Tile(NamedTuple):
    label: str
    value: object
    note: str
    url: str
    tone: str = ""


def tiles(backlogs: Mapping[str, figures.Backlog] | None = None) -> list[Tile]:
    backlogs, dead, due = backlogs or figures.backlogs(), figures.dead_letters(), figures.messages_due()
    oldest, fleet = max(backlog.oldest_seconds for backlog in backlogs.values()), figures.fleet()
    plan, over, sync = releases.plan(), figures.over_quota(), viking.backlog()
    found = [
        Tile(_("Calls in progress"), figures.calls_in_progress(), "", _list("core_conversation")),
        Tile(
            _("Alerts waiting to be sent"),
            due.waiting,
            _oldest(due.oldest_seconds),
            _list("safety_alert"),
            "bad" if due.oldest_seconds > LATE_MESSAGE_SECONDS else "",
        ),
        Tile(
            _("Jobs waiting"),
            sum(backlog.waiting for backlog in backlogs.values()),
            _oldest(oldest),
            _list("core_job") + "?state__exact=waiting",
            "warn" if oldest > LATE_SECONDS else "",
        ),
        Tile(
            _("Dead letters"),
            dead.total(),
            " · ".join(f"{fault.label} {dead[fault]}" for fault in Fault if dead[fault]),
            _list("console_deadletter"),
            "bad" if dead[Fault.REAL] else "warn" if dead[Fault.TRANSIENT] or dead["unclassed"] else "",
        ),
        Tile(
            _("Devices seen within a day"),
            fleet.get("day", 0),
            _("of %(count)d") % {"count": sum(fleet.values())},
            _list("devices_device"),
        ),
        Tile(_("Organisations over quota"), over, "", _list("usage_quota"), "warn" if over else ""),
        Tile(
            _("Running"),
            plan.stable or _("The server’s defaults"),
            _("On trial: %(bundle)s") % {"bundle": plan.candidate} if plan.candidate else "",
            _list("opsconfig_release"),
            "wordy",
        ),
    ]
    if sync.enabled or sync.pending:
        url, tone = _list("core_conversation"), "warn" if sync.failing else ""
        found.append(Tile(_("Waiting for Viking"), sync.pending, _oldest(sync.oldest_seconds), url, tone))
    return found


def _oldest(seconds: float) -> str:
    return _("Oldest: %(age)s") % {"age": charts.duration(1000 * seconds)} if seconds else ""


def _list(page: str) -> str:
    return reverse(f"admin:{page}_changelist")
