"""Asking for the book, handing it out, and deleting it once something in it may no longer be shown."""

from contextlib import suppress
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.fields.files import FieldFile

from core import audit
from core.access import COMPANION, Purpose, Scope, access_elder
from core.errors import NotFound
from core.media import photos
from core.models import Elder, Job, Role, User
from core.work import jobs
from core.work.schedule import in_batches
from stories.books import arranging, holdings
from stories.books.errors import Fault, explain
from stories.books.formats import CONTENT_TYPES
from stories.books.models import Edition, Preview

BUILD = "book.build"
REVIEW = "book.review"


@transaction.atomic
def request(scope: Scope, *, large_print: bool = False) -> Edition:
    scope, plan = arranging.settle(scope)
    if not plan.stories:
        raise ValidationError(explain(Fault.EMPTY))
    discard(Edition.objects.filter(elder=scope.elder))
    edition = Edition.objects.create(elder=scope.elder, asked_by=scope.user, large_print=large_print)
    jobs.enqueue(BUILD, scope.elder, edition.pk)
    audit.record(scope, "book.made", edition, large_print=large_print)
    return edition


def current(scope: Scope) -> Edition | None:
    """Checked afresh, so nothing waits on the job that deletes a withdrawn file."""
    # A book holds public links to her voice, which would outlast support's access.
    edition = Edition.objects.filter(elder=scope.elder).first() if scope.sees_words and not scope.is_support else None
    if edition and edition.holds and not holdings.allowed(scope).issuperset(edition.holds):
        _withdraw(edition)
    return edition


def ready(scope: Scope) -> Edition:
    if (edition := current(scope)) and edition.is_ready:
        return edition
    raise NotFound


def file(scope: Scope, file_format: str) -> FieldFile:
    if file_format not in CONTENT_TYPES:
        raise NotFound
    found: FieldFile = getattr(ready(scope), file_format)
    return found


def preview(scope: Scope, number: int) -> FieldFile:
    if found := ready(scope).previews.filter(number=number).first():
        image: FieldFile = found.image
        return image
    raise NotFound


def family_scope(elder_id: UUID) -> Scope:
    """What any reader in her family has, for work that is no one's request."""
    system = access_elder(COMPANION, elder_id, Purpose.EXTRACT)
    return Scope(system.elder, Purpose.VIEW, system.consents, User(), Role.READER, cleared_for_health=False)


def review_soon(elder: Elder) -> None:
    if _holding().filter(elder=elder).exists():
        jobs.enqueue(REVIEW, elder)


def review(job: Job) -> None:
    _review(job.her_id)


@in_batches(lambda: _holding(), 20)
def review_all(edition_ids: list[UUID]) -> None:
    """For changes that take nothing back from a live call, such as a new title."""
    for elder_id in _holding().filter(pk__in=edition_ids).values_list("elder", flat=True):
        with suppress(NotFound):
            _review(elder_id)


def discard(doomed: QuerySet[Edition]) -> None:
    for edition in doomed.select_for_update():
        _delete_files(edition)
    doomed.delete()


def _holding() -> QuerySet[Edition]:
    return Edition.objects.exclude(holds=[])


def _review(elder_id: UUID) -> None:
    edition = _holding().filter(elder=elder_id).first()
    if edition and not holdings.allowed(family_scope(elder_id)).issuperset(edition.holds):
        _withdraw(edition)


@transaction.atomic
def _withdraw(edition: Edition) -> None:
    """It leaves no trace of which words went, and none in the audit trail."""
    _delete_files(edition)
    emptied = dict.fromkeys([*CONTENT_TYPES, "fault", "character", "place", "fingerprint"], "")
    changes = {**emptied, "state": Edition.State.WITHDRAWN, "holds": [], "page_count": 0}
    Edition.objects.filter(pk=edition.pk).update(**changes)
    for name, value in changes.items():
        setattr(edition, name, value)


def _delete_files(edition: Edition) -> None:
    previews = Preview.objects.filter(edition=edition)
    photos.discard(
        [*(getattr(edition, name).name for name in CONTENT_TYPES), *previews.values_list("image", flat=True)]
    )
    previews.delete()
