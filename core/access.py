"""The one access check. Whatever reads or changes an elder's data takes the Scope that it returns."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, StrEnum
from functools import cached_property
from typing import Any, Final, Protocol, TypeVar
from uuid import UUID

from django.contrib.auth.models import AnonymousUser
from django.db.models import F, QuerySet

from core import clock, visits
from core.errors import Forbidden, NotFound
from core.models import Access, Consent, Conversation, Derived, Elder, Mark, Role, Turn, User
from core.queries.compiled import ElderQuery
from core.work import tracing

D = TypeVar("D", bound=Derived)


class System(Enum):
    COMPANION = "companion"


COMPANION: Final = System.COMPANION
"""Weilu itself, talking with her or working on what she said. Ops staff have no such standing."""

Viewer = User | AnonymousUser | System


class Purpose(StrEnum):
    VIEW = "view"
    CARE = "care"
    EDIT = "edit"
    MANAGE = "manage"
    CONVERSE = "converse"
    EXTRACT = "extract"


SUPPORT: Final = "support"
"""The role of ops staff while her family has let them in. No Access holds it."""

PURPOSES: dict[str | None, set[Purpose]] = {
    Role.OWNER: {Purpose.VIEW, Purpose.CARE, Purpose.EDIT, Purpose.MANAGE},
    Role.EDITOR: {Purpose.VIEW, Purpose.CARE, Purpose.EDIT},
    Role.READER: {Purpose.VIEW},
    Role.STAFF: {Purpose.VIEW, Purpose.CARE},
    SUPPORT: {Purpose.VIEW},
    None: {Purpose.CONVERSE, Purpose.EXTRACT},
}
ENDED_BY_DEATH = {Purpose.CARE, Purpose.EDIT, Purpose.CONVERSE}


class Pass(Protocol):
    """A family's leave for ops staff to look."""

    @property
    def sees_health(self) -> bool: ...

    def log(self, user: User, route: str, target_id: UUID | None) -> None: ...


passes: list[Callable[[User, Elder], Pass | None]] = []


@dataclass(frozen=True)
class Scope:
    """What one viewer may have of one elder for one purpose, as of the check."""

    elder: Elder
    purpose: Purpose
    consents: frozenset[str]
    user: User | None = None
    role: str | None = None
    cleared_for_health: bool = True

    @property
    def keeps_words(self) -> bool:
        return Consent.Kind.CONVERSATIONS in self.consents

    @property
    def sees_words(self) -> bool:
        if self.user is None:
            return self.keeps_words
        return self.keeps_words and Consent.Kind.FAMILY in self.consents and not self.is_staff

    @property
    def is_staff(self) -> bool:
        """Care staff, who see alerts and care facts, and none of her conversations."""
        return self.role == Role.STAFF

    @property
    def is_support(self) -> bool:
        return self.role == SUPPORT

    @property
    def is_memorial(self) -> bool:
        return self.elder.presence == Elder.Presence.DECEASED

    @property
    def sees_health(self) -> bool:
        return self.cleared_for_health and Consent.Kind.HEALTH in self.consents

    @property
    def hears_voice(self) -> bool:
        return self.sees_words and Consent.Kind.AUDIO in self.consents

    @property
    def remote_allowed(self) -> bool:
        return Consent.Kind.PROVIDERS in self.consents

    @property
    def may_spend(self) -> bool:
        """Whether a remote model may write for her. Hearing, voicing, recall and safety are never rationed."""
        until = self.elder.organisation.over_quota_until
        return self.remote_allowed and not (until and until > clock.now())

    @property
    def may_care(self) -> bool:
        return self.may(Purpose.CARE)

    @property
    def may_edit(self) -> bool:
        return self.may(Purpose.EDIT)

    @property
    def may_manage(self) -> bool:
        return self.may(Purpose.MANAGE)

    def may(self, purpose: Purpose) -> bool:
        return purpose in PURPOSES[self.role] and not (self.is_memorial and purpose in ENDED_BY_DEATH)

    def require(self, purpose: Purpose) -> None:
        if not self.may(purpose):
            raise Forbidden

    def conversations(self) -> QuerySet[Conversation]:
        conversations = Conversation.objects.filter(elder=self.elder)
        return conversations if self.sees_words else conversations.none()

    def turns(self) -> QuerySet[Turn]:
        """Read their text through `core.sources.overlays`, never directly."""
        turns = Turn.objects.filter(conversation__elder=self.elder).prefetch_related("marks")
        return turns if self.sees_words else turns.none()

    def rows(self, model: type[D]) -> QuerySet[D]:
        """Her rows of one kind, less any that cite words which are sealed or were taken back."""
        rows = model._default_manager.filter(elder=self.elder)
        if not self.sees_words:
            return rows.none()
        return rows.exclude(spans__in=self._withheld) if self._withheld else rows

    @cached_property
    def _withheld(self) -> list[UUID]:
        """Most elders have none, and then no query pays for the check."""
        return _withheld_spans.values(self.elder.pk)


@ElderQuery
def _withheld_spans(elder_id: UUID) -> QuerySet[Any, Any]:
    marks = Mark.objects.filter(
        kind__in=[Mark.Kind.SEALED, Mark.Kind.RETRACTED],
        turn__conversation__elder=elder_id,
        turn__spans__start__lt=F("end"),
        turn__spans__end__gt=F("start"),
    )
    return marks.values("turn__spans")


def access_elder(viewer: Viewer, elder_id: UUID, purpose: Purpose, *, lock: bool = False) -> Scope:
    """With `lock`, nothing about her is withdrawn or taken back until the caller's transaction ends."""
    elders = Elder.objects.select_for_update(no_key=True, of=["self"]) if lock else Elder.objects.all()
    elder = elders.select_related("organisation").filter(pk=elder_id).first()
    if elder is None or isinstance(viewer, AnonymousUser):
        raise NotFound
    consents = frozenset(elder.consents.filter(withdrawn_at=None).values_list("kind", flat=True))
    if isinstance(viewer, System):
        scope = Scope(elder, purpose, consents)
    elif access := accesses(viewer).filter(elder=elder).first():
        scope = Scope(elder, purpose, consents, viewer, access.role, access.sees_health)
    elif viewer.is_staff and (leave := next(filter(None, (find(viewer, elder) for find in passes)), None)):
        scope = Scope(elder, purpose, consents, viewer, SUPPORT, leave.sees_health)
        # Whatever writes takes the lock, even what a reader may write. Nor is there a look that no request logs.
        if lock or not visits.note_guest(elder.pk, leave.log):
            raise Forbidden
    else:
        raise NotFound
    scope.require(purpose)
    visits.note(elder.pk)
    tracing.note(elder=elder.pk, organisation=elder.organisation_id, throwaway=elder.organisation.throwaway)
    return scope


def access_owner_of(viewer: Viewer, model: type[Derived | Conversation], row_id: UUID, purpose: Purpose) -> Scope:
    """The scope in which to look for a row that was named by its id alone."""
    elder_id = model._default_manager.filter(pk=row_id).values_list("elder_id", flat=True).first()
    if elder_id is None:
        raise NotFound
    return access_elder(viewer, elder_id, purpose)


def locked(scope: Scope, purpose: Purpose) -> Scope:
    """Check again, inside the transaction that is about to write."""
    return access_elder(scope.user or COMPANION, scope.elder.pk, purpose, lock=True)


def accesses(user: User) -> QuerySet[Access]:
    return Access.objects.filter(
        membership__user=user, membership__user__is_active=True, membership__organisation=F("elder__organisation")
    )


def elders_of(user: User, purpose: Purpose = Purpose.VIEW) -> QuerySet[Elder]:
    roles = [role for role, purposes in PURPOSES.items() if role and purpose in purposes]
    return Elder.objects.filter(accesses__in=accesses(user).filter(role__in=roles)).order_by("created_at")


after_taking_back: list[Callable[[Elder], None]] = []
"""For apps that keep a copy of her words, which no Scope can filter."""


def refresh_live_calls(elder: Elder) -> None:
    """Make any call in progress drop its brief and its history before its next reply."""
    Elder.objects.filter(pk=elder.pk).update(epoch=F("epoch") + 1)
    for look_again in after_taking_back:
        look_again(elder)
