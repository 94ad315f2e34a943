"""What follows any change to an elder's memories or conversations."""

from core import jobs
from core.models import Elder

follow_ups: list[str] = []
"""Kinds of job, each of which brings something derived up to date."""


def note(elder: Elder) -> None:
    """Call it in the transaction that makes the change."""
    for kind in follow_ups:
        jobs.enqueue(kind, elder)
