"""Where people reach this installation."""

from django.conf import settings


def address() -> str:
    """For links made outside a request: in alerts, letters and books."""
    return str(settings.PUBLIC_URL or settings.LOCAL_URL).rstrip("/")
