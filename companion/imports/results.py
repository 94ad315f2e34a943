"""What came of an import, as far as the viewer may see."""

from dataclasses import dataclass

from django.db.models import QuerySet

from companion.imports.models import Import
from core.access import Scope
from core.models import Conversation
from core.sources import conversations
from memory import reading as memories
from stories import reading as stories


@dataclass(frozen=True)
class Harvest:
    memories: int
    stories: int


def talks(scope: Scope, source: Import) -> QuerySet[Conversation]:
    return conversations.talks(scope).filter(import_part__source=source).order_by("import_part__position")


def harvest(scope: Scope, source: Import) -> Harvest:
    within = {"spans__turn__conversation__import_part__source": source}
    rows = (memories.listed(scope), stories.threads(scope))
    return Harvest(*(each.filter(**within).order_by().values("pk").distinct().count() for each in rows))
