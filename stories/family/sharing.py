"""Who is in a family's archive, and which of their stories are."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from core import audit
from core.access import Purpose, Scope, access_elder, accesses, elders_of, locked
from core.custody import ledger
from core.errors import NotFound
from core.models import Elder, Family, Role
from stories import reading
from stories.models import StoryRevision, StorySentence, StoryThread

Status = StoryRevision.Status


class Sentence(NamedTuple):
    """Lighter than the model, since the archive reads every sentence of every story."""

    pk: UUID
    text: str
    written_by: str


@dataclass(frozen=True)
class Shared:
    teller: Elder
    thread: StoryThread
    revision: StoryRevision
    sentences: list[Sentence]


def tellers(scope: Scope) -> list[Scope]:
    """She and the others of her family, each in this reader's own scope. Care staff are not family."""
    assert scope.user
    if scope.is_support:
        return [scope]
    his = accesses(scope.user).filter(elder__family=scope.elder.family_id).exclude(role=Role.STAFF)
    return [
        scope if elder_id == scope.elder.pk else access_elder(scope.user, elder_id, Purpose.VIEW)
        for elder_id in ([] if scope.is_staff else his.order_by("elder__created_at").values_list("elder", flat=True))
    ]


def stories(scope: Scope, thread_id: UUID | None = None) -> list[Shared]:
    """Those whose standing wording she approved or her family confirmed, less any that she asked to leave alone."""
    found = reading.standing(scope).filter(declined=False).order_by("created_at", "pk")
    threads = list(found.filter(pk=thread_id) if thread_id else found)
    revisions, sentences = defaultdict(list), defaultdict(list)
    for revision in StoryRevision.objects.filter(thread__in=threads).order_by("-number"):
        revisions[revision.thread_id].append(revision)
    agreed = {thread: wording for thread in threads if (wording := _agreed(thread, revisions[thread.pk]))}
    worded = reading.readable(scope, StorySentence).filter(revision__in=agreed.values())
    for revision_id, *sentence in worded.values_list("revision_id", *Sentence._fields):
        sentences[revision_id].append(Sentence._make(sentence))
    return [Shared(scope.elder, thread, one, sentences[one.pk]) for thread, one in agreed.items() if sentences[one.pk]]


def access_story(scope: Scope, thread_id: UUID) -> Shared:
    if found := stories(scope, thread_id):
        return found[0]
    raise NotFound


def joinable(scope: Scope) -> QuerySet[Elder]:
    """The others under her roof whose main caregiver this is too."""
    if not (scope.user and scope.may_manage):
        return Elder.objects.none()
    his = elders_of(scope.user, Purpose.MANAGE).filter(organisation=scope.elder.organisation_id)
    return his.exclude(family=scope.elder.family_id)


@transaction.atomic
def join(scope: Scope, other_id: UUID) -> None:
    """Brings the other into her family. It gives no one access to either."""
    scope.require(Purpose.MANAGE)
    if not (scope.user and joinable(scope).filter(pk=other_id).exists()):
        raise NotFound
    _move(access_elder(scope.user, other_id, Purpose.MANAGE, lock=True), scope.elder.family, "family.joined")


@transaction.atomic
def leave(scope: Scope) -> None:
    scope = locked(scope, Purpose.MANAGE)
    _move(scope, Family.objects.create(organisation=scope.elder.organisation), "family.left")


def set_apart(elder: Elder) -> None:
    """For a restore, which may not know the family that she went to."""
    _place(elder, Family.objects.create(organisation=elder.organisation))


def _move(scope: Scope, family: Family, action: str) -> None:
    if Elder.objects.filter(family=scope.elder.family_id).exclude(pk=scope.elder.pk).exists():
        ledger.record("family", scope.elder)
    _place(scope.elder, family)
    audit.record(scope, action)


def _place(elder: Elder, family: Family) -> None:
    before, elder.family = elder.family_id, family
    elder.save(update_fields=["family"])
    Family.objects.filter(pk=before, elders=None).delete()


def _agreed(thread: StoryThread, newest_first: list[StoryRevision]) -> StoryRevision | None:
    if thread.is_approved or thread.latest is None:
        return thread.latest
    standing = reading.current(thread, newest_first)
    return standing if standing.status == Status.CONFIRMED else None
