"""Care facts: what someone who looks after her needs to know. They are all that care staff see of what she says."""

from dataclasses import dataclass, replace

from django.db.models import Window
from django.db.models.functions import RowNumber

from companion import boundaries
from core.access import Scope
from core.models import Role
from memory.models import HEALTH_CATEGORIES, Memory
from stories import reading as stories

CATEGORIES = ("profile", "preference", "habit", *HEALTH_CATEGORIES)
"""What she says of other people, of her past and of her plans may be a confidence."""
MOST_IN_A_CATEGORY = 6


@dataclass(frozen=True)
class Heading:
    label: str
    facts: list[Memory]


def facts(scope: Scope) -> list[Heading]:
    """Staff get these rows as a family reader would, under the same consents, and without their sources."""
    reader = replace(scope, role=Role.READER) if scope.is_staff else scope
    hers = boundaries.sayable(reader).filter(about=Memory.About.SELF, category__in=CATEGORIES)
    place = Window(RowNumber(), partition_by="category", order_by=("-importance", "-said_at"))
    ranked = stories.apart_from_withheld(reader, hers).annotate(place=place)
    first = list(ranked.filter(place__lte=MOST_IN_A_CATEGORY).order_by("place"))
    headings = (
        Heading(str(Memory.Category(category).label), [fact for fact in first if fact.category == category])
        for category in CATEGORIES
    )
    return [heading for heading in headings if heading.facts]
