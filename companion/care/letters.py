"""The weekly email."""

from calendar import SATURDAY
from datetime import datetime, timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from companion.care import week
from companion.care.models import Letter
from core import clock, site
from core.access import Purpose, access_elder
from core.errors import NotFound
from core.models import Access, Elder, Job, Role
from core.work import jobs
from core.work.schedule import in_batches

SEND = "letter.send"
FROM_HOUR = 9


def _owed_a_letter() -> QuerySet[Access]:
    if not settings.EMAIL_CONFIGURED:
        return Access.objects.none()
    zones = Elder.objects.order_by().values_list("time_zone", flat=True).distinct()
    readers = Access.objects.filter(
        membership__user__wants_weekly_letter=True,
        elder__presence=Elder.Presence.HOME,
        elder__organisation__throwaway=False,
        elder__time_zone__in=[zone for zone in zones if _is_time(clock.now().astimezone(ZoneInfo(zone)))],
    )
    return readers.exclude(role=Role.STAFF).exclude(letters__created_at__gt=clock.now() - timedelta(days=3))


def _is_time(there: datetime) -> bool:
    """From Saturday morning where she lives; on Sunday too, if the server was down."""
    return there.weekday() >= SATURDAY and there.hour >= FROM_HOUR


@in_batches(_owed_a_letter, 10)
def queue_due(access_ids: list[UUID]) -> None:
    for access in Access.objects.filter(pk__in=access_ids).select_related("elder__organisation"):
        if _is_time(there := clock.now().astimezone(access.elder.zone)):
            saturday = there.date() - timedelta(days=there.weekday() - SATURDAY)
            with transaction.atomic():
                letter, is_new = Letter.objects.get_or_create(access=access, day=saturday)
                if is_new:
                    jobs.enqueue(SEND, access.elder, letter.pk)


def send(job: Job) -> None:
    """It is written only now, so that whatever was sealed or withdrawn meanwhile stays out."""
    letter = Letter.objects.filter(pk=str(job.target_id), sent=False).first()
    if letter is None:
        return
    user = letter.access.membership.user
    try:
        scope = access_elder(user, job.her_id, Purpose.VIEW)
    except NotFound:
        return
    elder = scope.elder
    if (
        user.wants_weekly_letter
        and elder.presence == Elder.Presence.HOME
        and scope.sees_words
        and scope.turns().exists()
    ):
        with translation.override(user.language or elder.script.lower()), timezone.override(elder.zone):
            context = {"elder": elder, "week": week.of(scope), "site": site.address()}
            subject = " ".join((_("This week with %(name)s") % {"name": elder.name}).split())
            send_mail(subject, render_to_string("portal/care/letter.txt", context), None, [user.email])
    Letter.objects.filter(pk=letter.pk).update(sent=True)
