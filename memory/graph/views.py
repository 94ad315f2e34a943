"""Her profile, the people in her life, and the picture of the graph."""

from itertools import groupby
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from core.access import Purpose, Scope
from core.portal.pages import CHANGE, FORM, elder_page, go, paged, show
from core.portal.refusals import posted, shown_on
from core.sources.overlays import SPAN_DETAILS
from memory.graph import merging, picture, reading, renaming
from memory.graph.models import MAX_NAME, ProfileSentence
from memory.graph.profile import reading as profile_reading

PAGE_SIZE = 15
EXAMPLES = 8


class MendForm(forms.Form):
    wrong = forms.CharField(label=_("Weilu wrote"), max_length=MAX_NAME)
    right = forms.CharField(label=_("It should be"), max_length=MAX_NAME)


class ChoiceForm(forms.Form):
    chosen = forms.UUIDField()


@elder_page(Purpose.VIEW)
def profile(request: HttpRequest, scope: Scope) -> HttpResponse:
    numbered = enumerate(profile_reading.sentences(scope).prefetch_related("memories"), 1)
    parts = [
        (ProfileSentence.Section(section).label, list(rows))
        for section, rows in groupby(numbered, lambda pair: pair[1].section)
    ]
    return show(request, scope, "graph/profile", parts=parts)


@elder_page(Purpose.VIEW)
def graph(request: HttpRequest, scope: Scope) -> HttpResponse:
    snapshots = list(reading.snapshots(scope))
    chosen = next((snapshot for snapshot in snapshots if str(snapshot.pk) == request.GET.get("snapshot")), None)
    nodes = reading.nodes(scope, chosen)
    lively = picture.branches([node for node in nodes if not node.archived])
    pictures = {draw.__name__: draw(scope.elder.name, lively) for draw in (picture.narrow, picture.wide) if lively}
    context = {"pictures": pictures, "branches": picture.branches(nodes), "snapshots": snapshots, "chosen": chosen}
    return show(request, scope, "graph/picture", dismissed=merging.dismissed(scope), **context)


@elder_page(Purpose.VIEW)
def entity(request: HttpRequest, scope: Scope, entity_id: UUID) -> HttpResponse:
    return _page_of(request, scope, [node for node in reading.nodes(scope) if not node.is_person], entity_id)


@elder_page(Purpose.EDIT, CHANGE)
def dismiss(request: HttpRequest, scope: Scope, entity_id: UUID) -> HttpResponse:
    merging.dismiss(scope, entity_id)
    messages.success(request, _("Taken off. You can put it back at the foot of this page."))
    return go(scope, "graph")


@elder_page(Purpose.EDIT, CHANGE)
def restore(request: HttpRequest, scope: Scope, entity_id: UUID) -> HttpResponse:
    merging.restore(scope, entity_id)
    return go(scope, "graph")


@elder_page(Purpose.VIEW)
def persons(request: HttpRequest, scope: Scope) -> HttpResponse:
    everyone = reading.people(scope)
    groups = picture.branches([person for person in everyone if not person.archived])
    if faded := [person for person in everyone if person.archived]:
        groups.append((str(_("Not mentioned for a long time")), faded))
    return show(request, scope, "graph/persons", groups=groups, mends=list(renaming.mends(scope)))


@elder_page(Purpose.VIEW)
def person(request: HttpRequest, scope: Scope, person_id: UUID) -> HttpResponse:
    return _page_of(request, scope, reading.people(scope), person_id)


@elder_page(Purpose.EDIT, FORM)
def merge(request: HttpRequest, scope: Scope, person_id: UUID) -> HttpResponse:
    form = ChoiceForm(posted(request))
    if form.is_valid():
        with shown_on(form):
            merging.merge(scope, person_id, form.cleaned_data["chosen"])
            messages.success(request, _("They are now one person."))
            return go(scope, "person", person_id)
    everyone = reading.people(scope)
    node = reading.among(everyone, person_id)
    others = [other for other in everyone if other is not node]
    return show(request, scope, "graph/merge", node=node, others=others, form=form)


@elder_page(Purpose.EDIT, CHANGE)
def part(request: HttpRequest, scope: Scope, person_id: UUID) -> HttpResponse:
    form = ChoiceForm(request.POST)
    try:
        merging.part(scope, person_id, form.cleaned_data["chosen"] if form.is_valid() else UUID(int=0))
        messages.success(request, _("They are now two people."))
    except ValidationError as refusal:
        messages.error(request, refusal.messages[0])
    return go(scope, "persons")


@elder_page(Purpose.EDIT, FORM)
def mend(request: HttpRequest, scope: Scope) -> HttpResponse:
    """It shows what would change before it changes anything."""
    form = MendForm(posted(request), initial={"wrong": request.GET.get("wrong", "")})
    if form.is_valid():
        with shown_on(form):
            if "confirmed" in request.POST:
                renaming.mend_name(scope, **form.cleaned_data)
                messages.success(request, _("The name is mended everywhere."))
                return go(scope, "persons")
            proposed = renaming.proposed(scope, **form.cleaned_data)
            found = renaming.occurrences(scope, proposed)
            return show(request, scope, "graph/mend", proposed=proposed, count=len(found), examples=found[:EXAMPLES])
    return show(request, scope, "graph/mend", form=form)


@elder_page(Purpose.EDIT, CHANGE)
def unmend(request: HttpRequest, scope: Scope, mend_id: UUID) -> HttpResponse:
    renaming.undo(scope, mend_id)
    messages.success(request, _("The name is back as it was heard."))
    return go(scope, "persons")


def _page_of(request: HttpRequest, scope: Scope, nodes: list[reading.Node], node_id: UUID) -> HttpResponse:
    node = reading.among(nodes, node_id)
    evidence = reading.evidence_for(scope, node).select_related("memory", "observation").prefetch_related(SPAN_DETAILS)
    return show(request, scope, "graph/node", node=node, page=paged(request, evidence, PAGE_SIZE))
