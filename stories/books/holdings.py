"""A file cannot be filtered. It lists digests of what it prints, and is kept only while all of that may be printed."""

from hashlib import blake2b
from uuid import UUID

from core.access import Scope
from stories import reading
from stories.album import reading as album
from stories.album.models import Photo
from stories.books.plan import Plan, confirmed, printable_photos
from stories.listening import links
from stories.listening.models import VoiceLink
from stories.models import PolishedSentence, StorySentence


def digest(*parts: object) -> str:
    return blake2b("\0".join(map(str, parts)).encode(), digest_size=12).hexdigest()


def of_words(row_id: UUID, text: str) -> str:
    """A sentence, or a story's title. With the text in it, a mended name counts too."""
    return digest(row_id, text)


def of_photo(photo: Photo) -> str:
    return digest(photo.pk, photo.caption, photo.when)


def of_link(thread_id: UUID) -> str:
    return digest("link", thread_id)


def allowed(scope: Scope) -> set[str]:
    """Everything that a book of hers may print now."""
    words = list(reading.standing(scope).values_list("pk", "title"))
    words += reading.readable(scope, StorySentence).filter(revision__in=confirmed(scope)).values_list("pk", "text")
    words += reading.readable(scope, PolishedSentence).filter(revision__in=confirmed(scope)).values_list("pk", "text")
    return {of_words(*row) for row in words} | set(map(of_photo, printable_photos(scope))) | _links(scope)


def fingerprint(scope: Scope, plan: Plan) -> str:
    """Differs once making the book again would give another."""
    book = plan.book
    return digest(
        *(plan.title, plan.script, book.subtitle, book.dedication, book.cover_id, book.with_album),
        [(part.title, [(one.revision.pk, one.is_polished) for one in part.stories]) for part in plan.chapters],
        list(album.placings(scope).order_by("pk").values_list("pk", flat=True)),
        list(map(of_photo, printable_photos(scope))),
        sorted(_links(scope)),
    )


def _links(scope: Scope) -> set[str]:
    live = set(VoiceLink.objects.filter(elder=scope.elder, revoked_at=None).values_list("revision__thread", flat=True))
    return set() if links.missing_consents(scope) else set(map(of_link, live))
