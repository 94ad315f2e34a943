"""Reading one story, and deciding on it."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.access import Purpose, Scope
from core.errors import NotFound, Stale
from core.portal.pages import CHANGE, FORM, elder_page, go, show
from stories import reading, review
from stories.models import MAX_SENTENCE, MAX_TITLE, StoryThread
from stories.portal import prose
from stories.portal.editor import Draft, version_in
from stories.prose import differences, polish
from stories.prose.outline import outline
from stories.prose.revisions import Status
from stories.threads import questions

FEELINGS = {
    "glad": gettext_lazy("Glad"),
    "proud": gettext_lazy("Proud"),
    "grateful": gettext_lazy("Grateful"),
    "relieved": gettext_lazy("Relieved"),
    "afraid": gettext_lazy("Anxious"),
    "sad": gettext_lazy("Sad"),
    "hurt": gettext_lazy("Hurt"),
    "sorry": gettext_lazy("Regretful"),
}


@elder_page(Purpose.VIEW)
def story(request: HttpRequest, scope: Scope, thread_id: UUID) -> HttpResponse:
    """While new material is proposed, the story reads as a person last left it, with the proposal beneath."""
    thread = reading.access_thread(scope, thread_id)
    revisions = {revision.pk: revision for revision in reading.revisions(thread)}
    latest = next(revision for revision in revisions.values() if revision.pk == thread.latest_id)
    settled = (revision for revision in revisions.values() if revision.is_settled)
    current = next(settled, latest) if latest.status == Status.PROPOSED else latest
    wanted = request.GET.get("revision", str(current.number))
    revision = next((found for found in revisions.values() if wanted == str(found.number)), None)
    if revision is None:
        raise NotFound
    rows, polished = list(reading.sentences(scope, revision.pk)), list(reading.polished(scope, revision.pk))
    shows_polished = bool(polished) and "polished" in request.GET
    paragraphs = prose.paragraphs(polished if shows_polished else rows)
    sentences = [sentence for paragraph in paragraphs for sentence in paragraph]
    told = outline(scope, thread, rows)
    is_proposing = revision == current != latest
    before = revisions.get(revision.based_on_id) if revision.based_on_id and "revision" in request.GET else None
    beside = differences.wording(scope, latest if is_proposing else before or revision)
    shown, gap = [row.text for row in rows], differences.gap_for(scope)
    return show(
        request,
        scope,
        "stories/story",
        thread=thread,
        revision=revision,
        revisions=list(revisions.values()),
        is_current=revision == current,
        proposal=differences.between(shown, beside, gap) if is_proposing else None,
        changes=differences.between(beside, shown, gap) if before else None,
        paragraphs=paragraphs,
        writers=sorted({sentence.written_by for sentence in sentences} - {""}),
        any_doubtful=any(sentence.doubtful for sentence in sentences),
        outline=told,
        arc=[(FEELINGS[feeling.kind], feeling) for feeling in told.arc],
        questions=list(questions.of(scope, thread)),
        has_polished=bool(polished),
        shows_polished=shows_polished,
        may_polish=scope.may_edit and revision == latest and not polished and polish.is_offered(scope),
        polishing=polish.progress(thread),
    )


@elder_page(Purpose.EDIT, CHANGE)
def ask_for_polish(request: HttpRequest, scope: Scope, thread_id: UUID) -> HttpResponse:
    reading.access_thread(scope, thread_id)
    try:
        polish.request(scope, thread_id, version=version_in(request.POST))
    except ValidationError as refusal:
        messages.error(request, refusal.messages[0])
    except Stale:
        messages.error(request, _("This story changed while you were reading. Please read it again first."))
    return go(scope, "story", thread_id)


@elder_page(Purpose.EDIT, CHANGE)
def decide(request: HttpRequest, scope: Scope, thread_id: UUID, confirmed: bool) -> HttpResponse:
    reading.access_thread(scope, thread_id)
    try:
        thread = (review.confirm if confirmed else review.reject)(scope, thread_id, version=version_in(request.POST))
    except Stale:
        messages.error(request, _("This story changed while you were reading. Please read it again first."))
    else:
        is_aside = thread.latest and thread.latest.status == Status.REJECTED
        refused = _("Story rejected.") if is_aside else _("The story stays as it was.")
        messages.success(request, _("Story confirmed.") if confirmed else refused)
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
