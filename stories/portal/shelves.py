"""All her stories: by whether they can continue, and along her life."""

from dataclasses import dataclass

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from core.access import Purpose, Scope
from core.portal.pages import elder_page, show
from stories import reading
from stories.life.timeline import timeline
from stories.models import StoryRevision, StoryThread

PAGE_SIZE = 20
FIRST_FEW = 6
REJECTED = "rejected"


@dataclass(frozen=True)
class Shelf:
    key: str
    label: str
    hint: str
    total: int
    cards: list[tuple[StoryThread, str, int]]


@elder_page(Purpose.VIEW)
def stories(request: HttpRequest, scope: Scope) -> HttpResponse:
    """The first few of every shelf, or one shelf a page at a time."""
    headings = _headings()
    shelved: dict[str, list[StoryThread]] = {key: [] for key in headings}
    for thread in reading.threads(scope):
        is_rejected = thread.latest and thread.latest.status == StoryRevision.Status.REJECTED
        shelved[REJECTED if is_rejected else thread.state].append(thread)
    page, shown = None, {key: threads[:FIRST_FEW] for key, threads in shelved.items() if threads or key != REJECTED}
    if (chosen := request.GET.get("shelf", "")) in shelved:
        page = Paginator(shelved[chosen], PAGE_SIZE).get_page(request.GET.get("page"))
        shown = {chosen: list(page)}
    threads = [thread for some in shown.values() for thread in some]
    texts, counts = reading.texts(scope, threads), reading.conversation_counts(scope, threads)
    shelves = [
        Shelf(key, *headings[key], len(shelved[key]), [(one, texts[one.pk], counts.get(one.pk, 0)) for one in some])
        for key, some in shown.items()
    ]
    return show(request, scope, "stories/list", page=page, shelves=shelves, any_story=any(shelved.values()))


@elder_page(Purpose.VIEW)
def life(request: HttpRequest, scope: Scope) -> HttpResponse:
    return show(request, scope, "stories/timeline", timeline=timeline(scope))


def with_texts(scope: Scope, threads: list[StoryThread]) -> list[tuple[StoryThread, str]]:
    texts = reading.texts(scope, threads)
    return [(thread, texts[thread.pk]) for thread in threads]


def _headings() -> dict[str, tuple[str, str]]:
    state = StoryThread.State
    return {
        state.OPEN: (str(state.OPEN.label), _("Weilu may gently return to these.")),
        state.PAUSED: (str(state.PAUSED.label), _("Weilu does not bring these up, but listens if they come up.")),
        state.CLOSED: (str(state.CLOSED.label), _("Told to the end, and always welcome to be told again.")),
        REJECTED: (_("Put aside"), _("Weilu neither brings these up nor adds to them.")),
    }
