"""Making and revoking a story's public link, and finding what a link plays now."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from core import audit, clock, site
from core.access import COMPANION, PURPOSES, Purpose, Scope, access_elder, locked, refresh_live_calls
from core.custody import ledger
from core.errors import Forbidden, NotFound
from core.models import Consent
from core.portal.pages import opens_only_here
from stories import reading
from stories.listening import takes
from stories.listening.models import VoiceLink
from stories.models import StoryRevision, StoryThread

Status = StoryRevision.Status
NEEDED = (Consent.Kind.CONVERSATIONS, Consent.Kind.FAMILY, Consent.Kind.AUDIO, Consent.Kind.PUBLIC_LINKS)


@dataclass(frozen=True)
class Standing:
    """One story's link, as her family sees it."""

    link: VoiceLink | None
    was_revoked: bool
    revision: StoryRevision | None
    telling: takes.Telling | None
    missing_consents: list[Consent.Kind]

    @property
    def can_play(self) -> bool:
        return bool(self.telling and self.telling.turns and not self.missing_consents)

    @property
    def works(self) -> bool:
        return self.link is not None and self.can_play

    @property
    def url(self) -> str | None:
        return address(self.link) if self.link else None


def opens_on_phones() -> bool:
    return not opens_only_here(site.address())


def address(link: VoiceLink) -> str:
    return site.address() + reverse("listen", args=[link.token])


def missing_consents(scope: Scope) -> list[Consent.Kind]:
    return [kind for kind in NEEDED if kind not in scope.consents]


def may_share(scope: Scope) -> bool:
    """Also after her death, when nothing else is edited: that is when many families make the book."""
    return scope.user is not None and Purpose.EDIT in PURPOSES[scope.role]


@transaction.atomic
def for_print(scope: Scope, revisions: Iterable[StoryRevision]) -> dict[UUID, str]:
    """The address of each confirmed revision's story, by thread id, made at need and the same ever after.

    A story has none if it has no sound, a consent is missing, or its link was revoked.
    """
    scope = locked(scope, Purpose.VIEW)
    if missing_consents(scope):
        return {}
    confirmed = list(_confirmed(scope).filter(pk__in=[revision.pk for revision in revisions]))
    tellings, made = takes.tellings(scope, confirmed), defaultdict(list)
    for earlier in _links(scope):
        made[earlier.revision.thread_id].append(earlier)
    addresses = {}
    for revision in (revision for revision in confirmed if tellings[revision.pk].turns):
        link = _live(made[revision.thread_id])
        if may_share(scope) and (link or not made[revision.thread_id]):
            link = _pointed_at(scope, link, revision)
        if link:
            addresses[revision.thread_id] = address(link)
    return addresses


def standing(scope: Scope, thread_id: UUID) -> Standing:
    thread = reading.access_thread(scope, thread_id)
    made = list(_links(scope).filter(revision__thread=thread))
    link = _live(made)
    revision = _wording(scope, thread, link)
    telling = takes.tellings(scope, [revision])[revision.pk] if revision else None
    return Standing(link, bool(made) and not link, revision, telling, missing_consents(scope))


def live(scope: Scope) -> list[VoiceLink]:
    """Those not revoked, of the stories that this viewer has."""
    found = _links(scope).filter(revoked_at=None, revision__thread__in=reading.threads(scope))
    return list(found.select_related("revision__thread"))


@transaction.atomic
def make(scope: Scope, thread_id: UUID) -> Standing:
    """A story that has a link keeps it. After a revocation it gets a new one, and the old stays dead."""
    scope = _sharing(scope)
    now = standing(scope, thread_id)
    if now.missing_consents:
        names = " / ".join(str(kind.label) for kind in now.missing_consents)
        raise ValidationError(_("A link needs these consents first: %(consents)s.") % {"consents": names})
    if now.revision is None:
        raise ValidationError(_("Confirm the story first. Only confirmed words are played."))
    if not now.can_play:
        raise ValidationError(_("None of this story can be played in their own voice."))
    _pointed_at(scope, now.link, now.revision)
    return standing(scope, thread_id)


@transaction.atomic
def revoke(scope: Scope, thread_id: UUID) -> None:
    """For good, printed codes included. A merged story loses the links of both its parts."""
    scope = _sharing(scope)
    thread = reading.access_thread(scope, thread_id)
    standing = _links(scope).filter(revision__thread=thread, revoked_at=None)
    ledger.record_change(scope.elder, standing, revoked_at=clock.now())
    if standing.update(revoked_at=clock.now()):
        refresh_live_calls(scope.elder)
        audit.record(scope, "voice_link.revoked", thread)


def opened(token: str) -> tuple[Scope, StoryThread, takes.Telling]:
    """For anyone who has the token. Everything is checked afresh, and every reason to refuse looks the same."""
    link = VoiceLink.objects.filter(token=token, revoked_at=None).select_related("revision").first()
    if link is None:
        raise NotFound
    scope = access_elder(COMPANION, link.elder_id, Purpose.EXTRACT)
    if missing_consents(scope):
        raise NotFound
    thread = reading.access_thread(scope, link.revision.thread_id)
    revision = _wording(scope, thread, link)
    if revision and (telling := takes.tellings(scope, [revision])[revision.pk]).turns:
        return scope, thread, telling
    raise NotFound


def _wording(scope: Scope, thread: StoryThread, link: VoiceLink | None) -> StoryRevision | None:
    """The story as it stands if that is confirmed; while it is being revised, the wording that was handed out."""
    confirmed = _confirmed(scope).filter(thread=thread).order_by("-number").in_bulk()
    current = reading.current(thread, list(reading.revisions(thread)))
    handed_out = confirmed.get(link.revision_id) if link else None
    return confirmed.get(current.pk) or handed_out or next(iter(confirmed.values()), None)


def _confirmed(scope: Scope) -> QuerySet[StoryRevision]:
    shared = reading.standing(scope).exclude(her_word=StoryThread.HerWord.WITHHELD)
    return StoryRevision.objects.filter(thread__in=shared, status=Status.CONFIRMED).select_related("thread")


def _links(scope: Scope) -> QuerySet[VoiceLink]:
    """Support sees none: a link would let them listen, unlogged, long after their access has ended."""
    hers = VoiceLink.objects.filter(elder=scope.elder).select_related("revision").order_by("created_at", "pk")
    return hers.none() if scope.is_support else hers


def _live(made: Sequence[VoiceLink]) -> VoiceLink | None:
    return next((link for link in made if not link.revoked_at), None)


def _pointed_at(scope: Scope, link: VoiceLink | None, revision: StoryRevision) -> VoiceLink:
    if link is None:
        link = VoiceLink.objects.create(elder=scope.elder, revision=revision)
        audit.record(scope, "voice_link.made", revision.thread)
    elif link.revision_id != revision.pk:
        link.revision = revision
        link.save(update_fields=["revision"])
    return link


def _sharing(scope: Scope) -> Scope:
    scope = locked(scope, Purpose.VIEW)
    if not may_share(scope):
        raise Forbidden
    return scope
