"""What follows any change to an elder's memories or conversations."""

from collections.abc import Callable

from core.models import Elder
from core.work import jobs

follow_ups: list[str] = []
"""Kinds of job, each of which brings something derived up to date."""
watchers: list[Callable[[Elder], None]] = []
"""For apps that keep a copy elsewhere, and a queue of their own."""


def note(elder: Elder) -> None:
    """Call it in the transaction that makes the change."""
    for kind in follow_ups:
        jobs.enqueue(kind, elder)
    announce(elder)


def announce(elder: Elder) -> None:
    """By itself, for a change from which nothing more is derived here."""
    for watch in watchers:
        watch(elder)
