"""Showing a service's refusal on the form that caused it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext as _

from core.errors import Throttled


def posted(request: HttpRequest) -> QueryDict | None:
    """An empty POST still binds a form, so that it gets its errors."""
    return request.POST if request.method == "POST" else None


@contextmanager
def shown_on(form: BaseForm, default_field: str | None = None) -> Iterator[None]:
    try:
        yield
    except ValidationError as refusal:
        for field, errors in refusal.update_error_dict({}).items():
            form.add_error(field if field in form.fields else default_field, ValidationError(errors))
    except Throttled as throttled:
        form.add_error(
            None, _("Too many tries. Please wait %(minutes)d min.") % {"minutes": throttled.seconds // 60 + 1}
        )
