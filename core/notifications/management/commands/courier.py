import signal
from typing import Any

from django.core.management.base import BaseCommand
from django.urls import get_resolver

from core.notifications.courier import Courier


class Command(BaseCommand):
    help = "Send alerts and other notices until stopped. `weilu up` runs one itself."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        courier = Courier()
        signal.signal(signal.SIGTERM, lambda *_: courier.stopping.set())
        # Making a link loads every view, which the first alert should not wait for.
        get_resolver().reverse_dict  # noqa: B018
        courier.run()
