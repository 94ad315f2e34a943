"""The portal's pages for boundaries and for the family's questions."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from companion import boundaries as refusals
from companion.guide import family, listed
from companion.guide.models import MAX_ASKER, MAX_BOUNDARY, MAX_QUESTION, Boundary
from core.access import Purpose, Scope
from core.errors import Forbidden, NotFound
from core.media import photos
from core.portal.pages import CHANGE, FORM, elder_page, go, paged, show
from core.portal.refusals import posted, shown_on

QUESTIONS_A_PAGE = 20
REFUSALS_SHOWN = 50


class TopicForm(forms.Form):
    prefix = Boundary.Kind.TOPIC.value
    text = forms.CharField(
        label=gettext_lazy("Add a topic"),
        help_text=gettext_lazy("One topic, in a word or two, such as “the divorce”."),
        max_length=MAX_BOUNDARY,
    )


class DepartedForm(forms.Form):
    prefix = Boundary.Kind.DEPARTED.value
    text = forms.CharField(
        label=gettext_lazy("Add someone"),
        help_text=gettext_lazy("The relation and any names in use, such as “husband, Harold”."),
        max_length=MAX_BOUNDARY,
    )


class QuestionForm(forms.Form):
    text = forms.CharField(
        label=gettext_lazy("Your question"),
        help_text=gettext_lazy("It is read aloud as you write it. One short question works best."),
        max_length=MAX_QUESTION,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )
    photo = forms.FileField(
        label=gettext_lazy("A photo to talk about"),
        help_text=gettext_lazy("It is shown on a tablet. A device with no screen only says that you sent it."),
        required=False,
        widget=forms.FileInput({"accept": photos.ACCEPT}),
    )
    asker = forms.CharField(
        label=gettext_lazy("Who shall Weilu say is asking?"),
        help_text=gettext_lazy("The name they know you by."),
        max_length=MAX_ASKER,
    )


@elder_page(Purpose.VIEW, FORM)
def boundaries(request: HttpRequest, scope: Scope) -> HttpResponse:
    if request.method == "POST":
        scope.require(Purpose.EDIT)
    rows, sections = list(listed.boundaries(scope)), []
    for kind, form_class in zip(Boundary.Kind, (TopicForm, DepartedForm), strict=True):
        form = form_class(request.POST if f"{kind}-text" in request.POST else None)
        if form.is_valid():
            with shown_on(form):
                listed.add(scope, kind, form.cleaned_data["text"])
                messages.success(request, _("Added. Weilu keeps to it from its next reply."))
                return go(scope, "boundaries")
        sections.append((kind, [row for row in rows if row.kind == kind], form))
    declined = refusals.declined_topics(scope)[:REFUSALS_SHOWN]
    return show(request, scope, "guide/boundaries", lists=sections, declined=declined)


@elder_page(Purpose.EDIT, CHANGE)
def remove_boundary(request: HttpRequest, scope: Scope, boundary_id: UUID) -> HttpResponse:
    listed.remove(scope, boundary_id)
    messages.success(request, _("Removed from the list."))
    return go(scope, "boundaries")


@elder_page(Purpose.VIEW, FORM)
def questions(request: HttpRequest, scope: Scope) -> HttpResponse:
    if request.method == "POST" and not family.may_send(scope):
        raise Forbidden
    last = family.questions(scope).filter(sent_by=scope.user).first()
    asker = last.asker if last else getattr(scope.user, "name", "")[:MAX_ASKER]
    form = QuestionForm(posted(request), request.FILES or None, initial={"asker": asker})
    if form.is_valid():
        with shown_on(form):
            family.send(scope, **form.cleaned_data)
            messages.success(request, _("Sent. Weilu will ask at a good moment."))
            return go(scope, "questions")
    page = paged(request, family.questions(scope), QUESTIONS_A_PAGE)
    sent = family.progress(scope, list(page))
    return show(request, scope, "guide/questions", form=family.may_send(scope) and form, page=page, sent=sent)


@elder_page(Purpose.VIEW, CHANGE)
def withdraw_question(request: HttpRequest, scope: Scope, question_id: UUID) -> HttpResponse:
    family.withdraw(scope, question_id)
    messages.success(request, _("Question removed."))
    return go(scope, "questions")


@elder_page(Purpose.VIEW)
def question_photo(request: HttpRequest, scope: Scope, question_id: UUID) -> HttpResponse:
    if not (photo := family.access_question(scope, question_id).photo):
        raise NotFound
    return photos.respond(photo)
