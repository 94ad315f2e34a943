"""How services refuse. Bad input raises Django's ValidationError, with a translated message."""

from django.core.exceptions import PermissionDenied
from django.http import Http404


class NotFound(Http404):
    """The row is missing or is not this viewer's; the two look the same."""


class Forbidden(PermissionDenied):
    """The viewer knows this elder, but may not do this."""


class Stale(Exception):
    """Someone else changed the row since the viewer read it."""


class Throttled(Exception):
    def __init__(self, seconds: int) -> None:
        super().__init__(f"try again in {seconds} s")
        self.seconds = seconds
