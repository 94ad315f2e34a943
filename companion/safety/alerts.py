"""Raising an alert, telling the right people, and acknowledging it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from companion.safety import reading
from companion.safety.detection.answers import accuses
from companion.safety.detection.detector import Finding
from companion.safety.models import Alert
from core import audit, clock
from core.access import Purpose, Scope, locked
from core.models import Elder, Turn
from core.notifications import notices, reach
from core.notifications.models import Contact, Delivery, Notice
from core.sources import conversations, overlays

SAME_EMERGENCY = timedelta(minutes=15)
"""Within one call, and while nobody has answered."""
SAME_WITH_MEMORY_SUPPORT = timedelta(hours=2)
"""Across calls, since she may not remember having said it."""
LONGEST_QUOTE = 500


@dataclass(frozen=True)
class Origin:
    """Where the words were heard."""

    episode: UUID
    text: str
    turn: Turn | None = None
    earlier: Sequence[str] = ()
    subtitle: int | None = None


def raise_alert(scope: Scope, finding: Finding, origin: Origin) -> Alert:
    """Call it under her lock. It needs no consent. A repeat is counted on the earlier alert, and sends nothing."""
    elder, now, is_abuse = scope.elder, clock.now(), finding.kind == Alert.Kind.ABUSE
    quote = overlays.dotted(origin.text[finding.start : finding.end]).strip()[:LONGEST_QUOTE]
    quote = " ".join(filter(None, (overlays.dotted(finding.lead_up)[-LONGEST_QUOTE:], quote)))
    if alert := _repeated(elder, finding, origin, quote):
        alert.times, alert.last_at = alert.times + 1, now
        alert.save(update_fields=["times", "last_at"])
        return alert
    notice = Notice(elder=elder, event=f"alert.{finding.kind}", urgent=True, confidential=is_abuse, quote=quote)
    if origin.turn:
        notice.span = conversations.cite(scope, origin.turn, finding.start, finding.end)
    alert = Alert(
        elder=elder, kind=finding.kind, sign=finding.sign, episode=origin.episode, subtitle=origin.subtitle, last_at=now
    )
    contacts = _safeguards(elder, origin) if is_abuse else list(notices.contacts_of(elder, for_emergencies=True))
    alert.notice = notices.escalate(notice, partial(_wording, alert), contacts)
    if is_abuse:
        notice.readers.set(contact.user for contact in contacts if contact.user)
    alert.save()
    return alert


@transaction.atomic
def acknowledge(scope: Scope, alert_id: UUID) -> Alert:
    """Anyone who can see an alert may say that they are seeing to it."""
    scope = locked(scope, Purpose.VIEW)
    alert = reading.access_alert(scope, alert_id)
    if notices.acknowledge(alert.notice, str(scope.user)) and not alert.notice.confidential:
        audit.record(scope, "alert.acknowledged", alert)
    return alert


def _repeated(elder: Elder, finding: Finding, origin: Origin, quote: str) -> Alert | None:
    window = SAME_WITH_MEMORY_SUPPORT if elder.needs_memory_support else SAME_EMERGENCY
    alike = Alert.objects.filter(elder=elder, kind=finding.kind, created_at__gt=clock.now() - window)
    alert = alike.select_related("notice").order_by("-created_at").first()
    # A new symptom is news. So is "I cannot get up" after "I fell".
    if alert is None or finding.sign not in ("", alert.sign):
        return None
    if elder.needs_memory_support:
        is_same = alert.is_open or quote == alert.notice.quote
    else:
        is_same = alert.is_open and alert.episode == origin.episode
    went_out = alert.notice.deliveries.exclude(state=Delivery.State.FAILED).exclude(attempts=0, step__gt=0).exists
    could_go_out = reach.working().filter(contact__elder=elder).exists
    return alert if is_same and (went_out() or not could_go_out()) else None


def _safeguards(elder: Elder, origin: Origin) -> list[Contact]:
    """Never one whom her words may accuse."""
    words = "。".join([*origin.earlier, origin.text])
    contacts = notices.contacts_of(elder, for_safeguarding=True)
    return [contact for contact in contacts if not accuses(words, contact.relation, contact.name)]


def _wording(alert: Alert) -> tuple[str, str]:
    slots = {"name": alert.elder.name, "when": f"{timezone.localtime(alert.last_at):%Y-%m-%d %H:%M}"}
    lines = [_("Weilu heard this from %(name)s at %(when)s, their time. It can mishear.") % slots, advice(alert.kind)]
    if alert.subtitle is not None:
        lines.append(_("Their device only uploads subtitles, so Weilu could say nothing to them."))
    what = " · ".join(filter(None, (str(alert.get_kind_display()), str(alert.get_sign_display()))))
    return _("%(name)s: %(what)s") % {"name": alert.elder.name, "what": what}, "\n".join(lines)


def advice(kind: str) -> str:
    """For whoever is told."""
    if kind == Alert.Kind.ABUSE:
        return _("Only safeguarding contacts are told. Check on them in private, and confront no one first.")
    if kind == Alert.Kind.SCAM:
        return _("Call them now, before any money moves. Do not blame them.")
    if kind == Alert.Kind.SELF_HARM:
        return _("Call them now, and see that someone stays with them. If they do not answer, call an ambulance.")
    return _("Call them or go to them now. If they do not answer, call an ambulance.")
