"""Relatives' comments, other memories and photos."""

from collections.abc import Sequence
from typing import IO
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core import audit
from core.access import Purpose, Scope, locked
from core.custody import ledger
from core.errors import Forbidden, NotFound
from core.media import photos
from core.models import Span
from core.sources import conversations
from memory.observations.intake import masked
from stories import reading
from stories.family import sharing
from stories.family.models import MAX_TEXT, Addition
from stories.family.sharing import Shared
from stories.models import StorySentence

MOST_A_STORY = 200
MOST_MEGABYTES = 30


def beside(scope: Scope, stories: Sequence[Shared]) -> QuerySet[Addition]:
    return reading.readable(scope, Addition).filter(thread__in=[one.thread for one in stories]).order_by("created_at")


def visible(scope: Scope) -> QuerySet[Addition]:
    return beside(scope, sharing.stories(scope))


def access_addition(scope: Scope, addition_id: UUID) -> Addition:
    addition = reading.readable(scope, Addition).filter(pk=addition_id).first()
    if addition is None:
        raise NotFound
    sharing.access_story(scope, addition.thread_id)
    return addition


def picture_in(upload: IO[bytes]) -> photos.Photo:
    return photos.clean(upload, most_megabytes=MOST_MEGABYTES)


def may_remove(scope: Scope, addition: Addition) -> bool:
    return scope.may_manage or (scope.user is not None and addition.author_id == scope.user.pk)


@transaction.atomic
def add(scope: Scope, thread_id: UUID, *, kind: str, text: str = "", photo: photos.Photo | None = None) -> Addition:
    """Anyone who can read the story may. A photo alone is of the kind `photo`; the other kinds may have one too."""
    scope = locked(scope, Purpose.VIEW)
    story = sharing.access_story(scope, thread_id)
    if scope.is_memorial or scope.user is None:
        raise Forbidden
    text = conversations.storable(text.replace("\r\n", "\n"))
    kind = Addition.Kind.PHOTO if photo and not text and kind == Addition.Kind.COMMENT else kind
    if kind == Addition.Kind.PHOTO and not photo:
        raise ValidationError({"photo": _("Choose a photo.")})
    if len(text) > MAX_TEXT or not (text or kind == Addition.Kind.PHOTO):
        raise ValidationError({"text": _("Write between 1 and %(limit)d characters.") % {"limit": MAX_TEXT}})
    fields = {"elder": scope.elder, "thread": story.thread, "kind": kind, "text": masked(text), "author": scope.user}
    if not photo and (sent_twice := beside(scope, [story]).filter(photo="", **fields).first()):
        return sent_twice
    if story.thread.additions.count() >= MOST_A_STORY:
        raise ValidationError(_("A story can have %(limit)d additions at most.") % {"limit": MOST_A_STORY})
    addition = Addition(author_name=str(scope.user)[:60], **fields)
    if photo:
        photo.store(addition.photo)
    addition.save()
    cited = StorySentence.objects.filter(pk__in=[sentence.pk for sentence in story.sentences])
    addition.spans.set(Span.objects.filter(pk__in=cited.values("spans")))
    audit.record(scope, "addition.added", addition)
    return addition


@transaction.atomic
def remove(scope: Scope, addition_id: UUID) -> None:
    """Its author may take it back even while it is hidden."""
    scope = locked(scope, Purpose.VIEW)
    own = Addition.objects.filter(elder=scope.elder, pk=addition_id, author=scope.user).first()
    addition = own or access_addition(scope, addition_id)
    if not may_remove(scope, addition):
        raise Forbidden
    audit.record(scope, "addition.removed", addition)
    ledger.record_removal(scope.elder, addition)
    delete(Addition.objects.filter(pk=addition.pk))


def delete(doomed: QuerySet[Addition]) -> None:
    photos.discard(doomed.values_list("photo", flat=True))
    doomed.delete()
