"""Enrolling the invented elders, and having them tell their stories through the services that real ones use."""

import io
import re
import tomllib
from collections.abc import Sequence
from datetime import timedelta
from importlib.resources import files
from itertools import cycle
from typing import Any

from companion.calling import intake
from config.demo import VOICE_JOB, scenes
from core import clock, consents
from core.access import COMPANION, Purpose, Scope, access_elder, locked
from core.models import Consent, Elder, Membership, Organisation, SourceKind, Speaker, User
from core.people import elders
from core.sources import conversations
from core.work import jobs
from memory.graph.models import Entity
from stories import review
from stories.album import keeping
from stories.album.models import PersonPhoto
from stories.books import arranging as book
from stories.models import StoryThread
from stories.prose import titles
from stories.prose.revisions import Cited, add_revision

AGREED = [kind for kind in Consent.Kind if kind != Consent.Kind.PROVIDERS]
LAST_STORY_DAYS_AGO = 6
DAYS_BETWEEN_STORIES = 3
SENTENCE = re.compile(r"[^。！？]+[。！？]")


def read(name: str) -> dict[str, Any]:
    return tomllib.loads((files("config.demo") / f"{name}.toml").read_text(encoding="utf-8"))


def settle(daughter: User, handles: list[str]) -> None:
    """Those who are there already stay as they are."""
    membership = daughter.memberships.filter(is_owner=True).order_by("created_at").first()
    if membership is None:
        household = Organisation.objects.create(name=daughter.name)
        membership = Membership.objects.create(organisation=household, user=daughter, is_owner=True)
    for handle in handles:
        if Elder.objects.filter(handle=handle).exists():
            continue
        life = read(handle)
        scope = elders.enrol(membership, **life["elder"])
        Elder.objects.filter(pk=scope.elder.pk).update(handle=handle)
        for kind in AGREED:
            consents.grant(scope, kind, basis=Consent.Basis.OWN)
        _live(locked(scope, Purpose.EDIT), life)
        # Or the dashboard would show a queue that is days behind.
        jobs.due().filter(elder=scope.elder).update(run_after=clock.now())
        jobs.enqueue(VOICE_JOB, scope.elder)


def _live(scope: Scope, life: dict[str, Any]) -> None:
    hers = access_elder(COMPANION, scope.elder.pk, Purpose.CONVERSE, lock=True)
    for place, story in enumerate(life["stories"], 1):
        days_ago = LAST_STORY_DAYS_AGO + DAYS_BETWEEN_STORIES * (len(life["stories"]) - place)
        with clock.at(clock.now() - timedelta(days=days_ago)):
            thread = _told(hers, story)
            review.confirm(scope, thread.pk, version=thread.version)
            if "photo" in story:
                _illustrate(scope, thread, **story["photo"])
    if "book" in life:
        book.describe(scope, **life["book"])
    for call in life.get("calls", []):
        with clock.at(clock.now() - timedelta(days=call["days_ago"])):
            conversation = conversations.begin(hers, SourceKind.CALL)
            for speaker, text in zip(cycle([Speaker.ELDER, Speaker.COMPANION]), call["lines"]):
                intake.save_turn(conversation, speaker, text)
            intake.finish(conversation)


def _told(hers: Scope, story: dict[str, Any]) -> StoryThread:
    """Drafted here, so that start-up waits for no model. Extraction later adds the memories and the people."""
    conversation = conversations.begin(hers, SourceKind.CALL)
    intake.save_turn(conversation, Speaker.COMPANION, story["asked"])
    sentences = []
    for line in story["lines"]:
        turn = intake.save_turn(conversation, Speaker.ELDER, line, typed=True)
        sentences += [
            Cited(said[0], [conversations.cite(hers, turn, *said.span())]) for said in SENTENCE.finditer(line)
        ]
    intake.finish(conversation)
    thread = StoryThread.objects.create(
        elder=hers.elder,
        title=story["title"],
        topic=story["topic"],
        state=StoryThread.State.CLOSED,
        last_discussed_at=clock.now(),
    )
    thread.spans.set(titles.spans_behind(thread.title, sentences))
    add_revision(thread, sentences)
    return thread


def _illustrate(
    scope: Scope, thread: StoryThread, scene: str, caption: str, when: str, names: Sequence[str] = ()
) -> None:
    picture = keeping.picture_in(io.BytesIO(scenes.drawn(scene)))
    photo = keeping.add(scope, picture, caption=caption, when=when, story_ids=[thread.pk]).photo
    # The graph does not know these people yet. The photo joins them when it does.
    PersonPhoto.objects.bulk_create(PersonPhoto(photo=photo, kind=Entity.Kind.NAME, key=name) for name in names)
