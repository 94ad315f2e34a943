"""The parts of her life that no story tells yet."""

from dataclasses import dataclass

from core.access import Scope
from stories import reading
from stories.models import StoryThread

Stage, Topic = StoryThread.Stage, StoryThread.Topic


@dataclass(frozen=True)
class Untold:
    stages: tuple[str, ...]
    """Earliest first."""
    topics: tuple[str, ...]


def untold(scope: Scope) -> Untold:
    """In one query. Not everyone has a war to tell, so that is never a gap."""
    told = list(reading.standing(scope).order_by().values_list("placed_in", "stage", "topic").distinct())
    stages = {placed_in or stage for placed_in, stage, _topic in told}
    topics = {topic for _placed_in, _stage, topic in told} | {Topic.WAR, Topic.OTHER}
    return Untold(
        tuple(stage for stage in Stage.values if stage not in stages),
        tuple(topic for topic in Topic.values if topic not in topics),
    )
