"""A baseline report keeps the doctor's findings in English. Its page words them in the reader's language."""

import re

from django.utils.translation import gettext, gettext_noop

FINDINGS = (
    gettext_noop("all applied"),
    gettext_noop("%(count)s not applied; run `weilu migrate`"),
    gettext_noop("its encoding is %(encoding)s, and must be UTF8"),
    gettext_noop("PostgreSQL %(version)s at %(address)s"),
    gettext_noop("answers, with %(count)s messages waiting"),
    gettext_noop("answers through the broker"),
    gettext_noop("no worker serves %(queues)s"),
    gettext_noop("no worker answers"),
    gettext_noop("it is listening for alerts"),
    gettext_noop("its heartbeat is fresh"),
    gettext_noop("wrote, read and deleted a file"),
    gettext_noop("a file came back changed"),
    gettext_noop("EMAIL_URL is not set, so letters are left in %(folder)s"),
    gettext_noop("connected, but sent nothing; `weilu sendtestemail ADDRESS` does"),
    gettext_noop("no courier is running, so alerts go out late"),
    gettext_noop("it has no heartbeat"),
    gettext_noop("needs the database"),
    gettext_noop("needs the broker"),
    gettext_noop("`weilu up` is not running"),
    gettext_noop("%(variable)s is not set"),
    gettext_noop("%(program)s is not on PATH"),
    gettext_noop("%(model)s is not downloaded; `weilu up` tries to fetch it"),
    gettext_noop("searching %(store)s"),
    gettext_noop("%(provider)s: could not import %(module)s"),
    gettext_noop("%(provider)s: there is no local voice to try it with"),
    gettext_noop("%(provider)s: it accepted the key and a session; no speech was exchanged"),
)
_PLACEHOLDER = re.compile(r"%\\\((\w+)\\\)s")


def worded(detail: str) -> str:
    """An error stays as it was raised, to be searched for."""
    for finding in FINDINGS:
        if found := re.fullmatch(_PLACEHOLDER.sub(r"(?P<\1>.+)", re.escape(finding)), detail):
            return gettext(finding) % found.groupdict()
    return gettext(detail)
