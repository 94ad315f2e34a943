"""Recording what she has agreed to, and withdrawing it."""

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from core import consents
from core.access import Purpose, Scope
from core.models import Consent
from core.portal.pages import CHANGE, FORM, elder_page, go, show
from core.portal.refusals import posted

MEANINGS = {
    Consent.Kind.CONVERSATIONS: _(
        "Weilu keeps the text of what is said, and makes memories and stories from it. Without this they can still "
        "chat, but nothing is kept."
    ),
    Consent.Kind.FAMILY: _(
        "You and the people you invite can read the conversations, memories and stories. Without this no one can, "
        "not even you."
    ),
    Consent.Kind.HEALTH: _(
        "Weilu remembers what they say about sleep, eating, activity, medicine and discomfort. Without this it makes "
        "no such memories, though the words stay in a kept conversation."
    ),
    Consent.Kind.AUDIO: _(
        "Weilu keeps a recording of what they say, so that each quotation can be heard in their own voice. Without "
        "this no sound is kept or played."
    ),
    Consent.Kind.PROVIDERS: _(
        "Their words and voice may be sent to an outside AI service, if one is set up here, for better replies and "
        "stories. Without this Weilu uses only what runs on its own machine."
    ),
    Consent.Kind.PUBLIC_LINKS: _(
        "Anyone who has a story’s link, or scans its code in the book, can hear that confirmed story in their own "
        "voice, without signing in. Without this every such link stops at once."
    ),
}
ERASURES_OFFERED: dict[str, str] = {Consent.Kind.CONVERSATIONS: "erase_words", Consent.Kind.AUDIO: "erase_recordings"}


class ConsentForm(forms.Form):
    kinds = forms.MultipleChoiceField(
        choices=Consent.Kind.choices, error_messages={"required": _("Tick at least one to record it.")}
    )
    basis = forms.ChoiceField(
        label=_("Who agreed?"),
        choices=Consent.Basis.choices,
        widget=forms.RadioSelect,
        error_messages={"required": _("Say who agreed.")},
    )


@elder_page(Purpose.VIEW, FORM)
def record(request: HttpRequest, scope: Scope) -> HttpResponse:
    if request.method == "POST":
        scope.require(Purpose.MANAGE)
    form = ConsentForm(posted(request))
    first_time = not scope.elder.consents.exists()
    if form.is_valid():
        for kind in form.cleaned_data["kinds"]:
            consents.grant(scope, kind, basis=form.cleaned_data["basis"])
        messages.success(request, _("Consent recorded."))
        return go(scope, "devices" if first_time else "consents")
    standing = consents.standing(scope)
    return show(
        request,
        scope,
        "elders/consents",
        form=form,
        first_time=first_time,
        withdrawn_by_her=consents.withdrawn_by_her(scope),
        agreed=[(standing[kind], meaning) for kind, meaning in MEANINGS.items() if kind in standing],
        not_agreed=[(kind.value, kind.label, meaning) for kind, meaning in MEANINGS.items() if kind not in standing],
    )


@elder_page(Purpose.MANAGE, CHANGE)
def withdraw(request: HttpRequest, scope: Scope) -> HttpResponse:
    kind = request.POST.get("kind", "")
    if kind not in Consent.Kind.values:
        raise BadRequest
    consents.withdraw(scope, kind)
    messages.success(
        request, _("Withdrawn: %(consent)s. This applies at once.") % {"consent": Consent.Kind(kind).label}
    )
    return go(scope, ERASURES_OFFERED.get(kind, "consents"))
