"""Notices for the pages on which something is changed or erased, and so may be pending in Viking."""

from typing import Any

from django import template

from core.access import Scope
from core.models import Organisation, User
from memory.viking import status
from memory.viking.models import Identity

register = template.Library()


@register.inclusion_tag("portal/viking/notice.html")
def viking_notice(scope: Scope, *, only_deletions: bool = False) -> dict[str, Any]:
    hers = status.of_elder(scope)
    return {"elder": scope.elder, "status": hers} if hers.deleting or not only_deletions else {}


@register.inclusion_tag("portal/viking/caveat.html")
def viking_caveat(owner: Scope | Organisation) -> dict[str, Any]:
    """Before an erasure, after which there may be no page left to say it on."""
    whose = {"elder": owner.elder} if isinstance(owner, Scope) else {"elder__organisation": owner}
    sent = set(Identity.objects.filter(**whose).values_list("transcripts_sent", flat=True))
    return {"has_copies": bool(sent), "transcripts_sent": any(sent)}


@register.inclusion_tag("portal/viking/removals.html")
def viking_removals(user: User) -> dict[str, Any]:
    return {"pending": status.removals(user)}
