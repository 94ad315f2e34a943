"""On her page: her stories and her consents, and a voice to read them."""

from contextlib import suppress
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from companion.calling import manners
from core import consents
from core.access import Scope
from core.errors import NotFound, Stale
from core.models import Consent
from core.sources.conversations import storable
from devices.browser.own import DeviceRequest, her_page, not_here, show
from memory.observations.intake import note_replay
from opsconfig.releases import persona_for
from providers import registry
from providers.ports import ProviderError
from providers.sound import audio
from stories import approval, reading
from stories.models import StoryThread

LONGEST_SENTENCE = 300
QUESTIONS = {
    Consent.Kind.CONVERSATIONS: _(
        "May I keep what you tell me, so that I remember it next time and can write down your stories? If not, we can "
        "still chat, and I keep nothing."
    ),
    Consent.Kind.FAMILY: _(
        "May your family read our chats, what I remember and your stories? Whatever you ask me to keep secret stays "
        "hidden from them."
    ),
    Consent.Kind.HEALTH: _("May I remember what you say about your sleep, meals, medicines and aches?"),
    Consent.Kind.AUDIO: _("May I keep recordings of you, so that your stories can be heard in your own voice?"),
    Consent.Kind.PROVIDERS: _(
        "May I send your words and voice to another company's AI service, which helps me to answer better? If not, "
        "they stay on Weilu's own machine."
    ),
    Consent.Kind.PUBLIC_LINKS: _("May anyone who has your book, or a link, hear your stories in your own voice?"),
}


@her_page("GET")
def home(request: DeviceRequest, scope: Scope) -> HttpResponse:
    return show(request, scope, "home")


@her_page("GET")
def stories(request: DeviceRequest, scope: Scope) -> HttpResponse:
    shown = [story for story in approval.hers(scope) if not _is_kept_from(request, story)]
    return show(request, scope, "stories", stories=shown)


@her_page("GET", "POST")
def story(request: DeviceRequest, scope: Scope, thread_id: UUID) -> HttpResponse:
    if _is_kept_from(request, told := approval.one(scope, thread_id)):
        raise NotFound
    if request.method != "POST":
        return show(request, scope, "story", story=told)
    if request.is_later and request.POST.get("word") == "approve":
        return not_here(request, scope)
    version = request.POST.get("version", "")
    try:
        if request.POST.get("word") == "withhold":
            approval.withhold(scope, thread_id)
        elif request.POST.get("word") == "approve" and version.isdecimal():
            approval.approve(scope, thread_id, version=int(version[:9]))
    except Stale:
        return show(request, scope, "story", story=approval.one(scope, thread_id), changed=True)
    return redirect("my_stories")


@her_page("POST")
def story_played(request: DeviceRequest, scope: Scope, thread_id: UUID) -> HttpResponse:
    thread = reading.access_thread(scope, thread_id)
    note_replay(scope, thread.title, list(thread.spans.order_by("created_at", "pk")))
    return HttpResponse(status=204)


@her_page("GET")
def agreements(request: DeviceRequest, scope: Scope) -> HttpResponse:
    return show(request, scope, "consents", kinds=[(kind, kind.label, kind in scope.consents) for kind in QUESTIONS])


@her_page("GET", "POST")
def agreement(request: DeviceRequest, scope: Scope, kind: str) -> HttpResponse:
    if kind not in Consent.Kind.values:
        raise NotFound
    if request.method != "POST":
        asked = Consent.Kind(kind)
        return show(
            request, scope, "consent", label=asked.label, question=QUESTIONS[asked], agreed=kind in scope.consents
        )
    if request.POST.get("answer") == "yes":
        if request.is_later:
            return not_here(request, scope)
        consents.grant_herself(scope, kind)
    elif request.POST.get("answer") == "no":
        consents.withdraw_herself(scope, kind)
    return redirect("my_consents")


@her_page("POST")
def speech(request: DeviceRequest, scope: Scope) -> HttpResponse:
    """One sentence, for a browser that has no voice in her language."""
    text, language = storable(request.POST.get("text", "")), scope.elder.language
    if not 0 < len(text) <= LONGEST_SENTENCE:
        return HttpResponse(status=400)
    choice = persona_for(scope.elder, request.device).providers.speech_out
    natural = registry.synthesiser(language, remote_allowed=scope.remote_allowed, choice=choice)
    for voice in filter(None, (natural, registry.last_resort_synthesiser(language))):
        with suppress(ProviderError):
            spoken = voice.speak(text, manners.of(scope.elder).speed)
            return HttpResponse(audio.to_wav(spoken.samples, spoken.rate), content_type="audio/wav")
    return HttpResponse(status=503)


def _is_kept_from(request: DeviceRequest, story: approval.ReadBack) -> bool:
    return request.is_later and story.her_word == StoryThread.HerWord.WITHHELD
