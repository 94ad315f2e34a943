"""When an import was recorded."""

from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from companion.imports.readers import times
from core import clock
from core.models import Elder, SourceKind


def understood(written: str, elder: Elder) -> datetime:
    """A year, a month or a day, taken at its middle. If that is still to come, it is taken as today."""
    if (middle := times.roughly(written)) is None:
        raise ValidationError(_("Write the year first, such as 2019-05-03, 2019-05 or 2019."))
    now, middle = clock.now().astimezone(elder.zone), middle.replace(tzinfo=elder.zone)
    given = 3 if times.moment(written.strip()) or len(written.strip()) >= 8 else 1 + (middle.day == 15)
    return min(middle, now) if middle.timetuple()[:given] == now.timetuple()[:given] else middle


def unknown(elder: Elder, saved_at: datetime) -> datetime:
    """When no one can say: before she first talked with Weilu, so that it replaces nothing that she told it."""
    first = elder.conversations.filter(kind=SourceKind.CALL).order_by("created_at").first()
    return min(saved_at, clock.now(), first.created_at - timedelta(days=1) if first else saved_at)
