"""Reading her stories, and deciding on them."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from core.access import Purpose, Scope
from core.errors import NotFound, Stale
from core.portal.pages import CHANGE, FORM, elder_page, go, paged, show
from stories import reading, review
from stories.models import MAX_SENTENCE, MAX_TITLE, StoryThread
from stories.portal import prose
from stories.portal.editor import Draft, version_in

PAGE_SIZE = 20


@elder_page(Purpose.VIEW)
def stories(request: HttpRequest, scope: Scope) -> HttpResponse:
    page = paged(request, reading.threads(scope), PAGE_SIZE)
    return show(request, scope, "stories/list", page=page, stories=with_texts(scope, list(page)))


def with_texts(scope: Scope, threads: list[StoryThread]) -> list[tuple[StoryThread, str]]:
    texts = reading.texts(scope, threads)
    return [(thread, texts.get(thread.pk, "")) for thread in threads]


@elder_page(Purpose.VIEW)
def story(request: HttpRequest, scope: Scope, thread_id: UUID) -> HttpResponse:
    thread = reading.access_thread(scope, thread_id)
    revisions = list(reading.revisions(thread))
    wanted = request.GET.get("revision")
    revision = next((found for found in revisions if wanted in (None, str(found.number))), None)
    if revision is None:
        raise NotFound
    paragraphs = prose.paragraphs(reading.sentences(scope, revision.pk))
    sentences = [sentence for paragraph in paragraphs for sentence in paragraph]
    return show(
        request,
        scope,
        "stories/story",
        thread=thread,
        revision=revision,
        revisions=revisions,
        is_latest=revision.pk == thread.latest_id,
        paragraphs=paragraphs,
        writers=sorted({sentence.written_by for sentence in sentences} - {""}),
        any_doubtful=any(sentence.doubtful for sentence in sentences),
    )


@elder_page(Purpose.EDIT, CHANGE)
def decide(request: HttpRequest, scope: Scope, thread_id: UUID, confirmed: bool) -> HttpResponse:
    reading.access_thread(scope, thread_id)
    try:
        (review.confirm if confirmed else review.reject)(scope, thread_id, version=version_in(request.POST))
    except Stale:
        messages.error(request, _("This story changed while you were reading. Please read it again first."))
    else:
        messages.success(request, _("Story confirmed.") if confirmed else _("Story rejected."))
    return go(scope, "story", thread_id)


@elder_page(Purpose.EDIT, FORM)
def revise(request: HttpRequest, scope: Scope, thread_id: UUID) -> HttpResponse:
    thread = reading.access_thread(scope, thread_id)
    if request.method != "POST":
        return _editor(request, scope, thread, Draft.of(scope, thread))
    draft = Draft.posted(request.POST)
    for place in range(1, len(draft.lines) + 1):
        if request.POST.get("add_at") == str(place):
            return _editor(request, scope, thread, draft.with_new_line(place), focus=place)
    try:
        review.revise(scope, thread_id, version=draft.version, title=draft.title, sentences=draft.wordings())
    except ValidationError as refusal:
        return _editor(request, scope, thread, draft, errors=refusal.messages)
    except Stale:
        thread = reading.access_thread(scope, thread_id)
        changed = _(
            "This story changed while you were writing, so nothing is saved yet. Here is the newer story with your "
            "changes added. Read it through, then save."
        )
        return _editor(request, scope, thread, draft.carried_onto(Draft.of(scope, thread)), errors=[changed])
    messages.success(request, _("Your revision is saved."))
    return go(scope, "story", thread_id)


def _editor(request: HttpRequest, scope: Scope, thread: StoryThread, draft: Draft, **context: object) -> HttpResponse:
    limits = {"title": MAX_TITLE, "sentence": MAX_SENTENCE}
    return show(request, scope, "stories/revise", thread=thread, draft=draft, limits=limits, **context)
