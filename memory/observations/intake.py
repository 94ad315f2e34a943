"""The one way in for care notes, photos and what she replays."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from core import audit, clock
from core.access import Purpose, Scope, locked
from core.errors import Forbidden, Throttled
from core.media.photos import Photo
from core.models import SourceKind, Span, Speaker, Turn
from core.sources import conversations, overlays
from core.work import jobs
from memory.health import signs
from memory.observations.models import MAX_TEXT, Observation
from memory.wording import touches_health

JOB = "memory.observation"
MOST_A_DAY = 200
DAY = timedelta(days=1)
CLOCK_SLACK = timedelta(minutes=5)
EARLIEST_YEAR = 1900
ONE_SITTING = timedelta(minutes=10)

secret_finders: list[Callable[[str], Iterable[tuple[int, int]]]] = []
"""Whoever knows what a password looks like adds itself here."""


def observe(
    scope: Scope,
    kind: str,
    text: str = "",
    *,
    photo: Photo | None = None,
    observed_at: datetime | None = None,
    replayed: Sequence[Span] = (),
) -> Observation:
    """Call it outside any transaction if there is a photo. A job reads the observation afterwards."""
    text = conversations.storable(text)
    _check(kind, text, photo, observed_at)
    observation = Observation(elder=scope.elder, kind=kind, text=text, observed_at=observed_at or clock.now())
    if photo:
        photo.store(observation.photo)
    try:
        return _keep(scope, observation, replayed)
    except Exception:
        if photo:
            observation.photo.delete(save=False)
        raise


def note_replay(scope: Scope, title: str, spans: Sequence[Span]) -> None:
    """For her own page. It never refuses: playing goes on whether or not it is noted."""
    title = conversations.storable(title)[:MAX_TEXT]
    lately = Observation.objects.filter(elder=scope.elder, observed_at__gt=clock.now() - ONE_SITTING)
    if title and spans and not lately.filter(kind=Observation.Kind.REPLAY, spans=spans[0]).exists():
        try:
            observe(scope, Observation.Kind.REPLAY, title, replayed=spans)
        except (ValidationError, Throttled, Forbidden):
            return


def masked(text: str) -> str:
    return overlays.dotted(overlays.blank(text, _secrets(text)))


def _secrets(text: str) -> list[tuple[int, int]]:
    return [secret for find in secret_finders for secret in find(text)]


def _check(kind: str, text: str, photo: Photo | None, observed_at: datetime | None) -> None:
    if len(text) > MAX_TEXT or not (text or photo):
        raise ValidationError({"text": _("Write between 1 and %(limit)d characters.") % {"limit": MAX_TEXT}})
    if (kind == Observation.Kind.PHOTO) != bool(photo):
        raise ValidationError({"photo": _("An observation of the kind photo needs a picture, and no other takes one.")})
    if observed_at and (observed_at > clock.now() + CLOCK_SLACK or observed_at.year < EARLIEST_YEAR):
        raise ValidationError({"observed_at": _("Give a time that has already passed, since 1900.")})


@transaction.atomic
def _keep(scope: Scope, observation: Observation, replayed: Sequence[Span]) -> Observation:
    scope = locked(scope, Purpose.CARE if scope.user else scope.purpose)
    if not scope.keeps_words:
        raise ValidationError(_("Nothing can be kept without the consent “Keep conversations”."))
    if any(span.turn.conversation.elder_id != scope.elder.pk for span in replayed):
        raise Forbidden
    today = Observation.objects.filter(elder=scope.elder, created_at__gt=clock.now() - DAY).order_by("-created_at")
    if oldest := today[MOST_A_DAY - 1 :].first():
        raise Throttled(int((oldest.created_at + DAY - clock.now()).total_seconds()) + 1)
    observation.author, observation.author_name = scope.user, str(scope.user or "")[:60]
    spans = list(replayed)
    if observation.text and not replayed:
        observation.turn = turn = _as_source(scope, observation)
        observation.text = overlays.shown(turn)
        spans = [conversations.cite(scope, turn, 0, len(turn.text))]
    observation.touches_health = touches_health(observation.text) or bool(signs.categories(observation.text))
    observation.save()
    observation.spans.set(spans)
    jobs.enqueue(JOB, scope.elder, observation.pk)
    if scope.user:
        audit.record(scope, "observation.added", observation, kind=observation.kind)
    return observation


def _as_source(scope: Scope, observation: Observation) -> Turn:
    conversation = conversations.begin(scope, SourceKind.OBSERVATION)
    turn = conversations.add_turn(
        conversation,
        Speaker.OTHER,
        observation.text,
        secrets=_secrets(observation.text),
        typed=True,
        external_id=str(observation.pk),
        author=scope.user,
        speaker_name=observation.author_name,
        said_at=observation.observed_at,
    )
    conversations.end(conversation.pk)
    return turn
