"""Her loudness and pace, which she moves by asking."""

from collections.abc import Container

from companion.replies.hearing.commands import Command
from companion.voice.line import Manner
from core.models import Elder

FURTHEST_STEP = 3


def of(elder: Elder) -> Manner:
    return Manner(elder.loudness, elder.pace)


def after(manner: Manner, commands: Container[Command]) -> Manner:
    def moved(step: int, up: Command, down: Command) -> int:
        return max(-FURTHEST_STEP, min(FURTHEST_STEP, step + (up in commands) - (down in commands)))

    return Manner(
        moved(manner.loudness, Command.LOUDER, Command.QUIETER), moved(manner.pace, Command.FASTER, Command.SLOWER)
    )


def keep(elder: Elder, manner: Manner) -> None:
    """Call it under the elder's lock."""
    if manner != of(elder):
        elder.loudness, elder.pace = manner.loudness, manner.pace
        elder.save(update_fields=["loudness", "pace"])
