"""How long the worker takes over a long book, and how much memory: PDF, EPUB, DOCX and the preview together.

python -m benchmarks.book [--stories 200] [--photos 100]
"""

import argparse
import io
import os
import random
import resource
import sys
import time
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from benchmarks.extraction import call_of
from benchmarks.rig.database import fresh_database

if TYPE_CHECKING:
    from core.access import Scope

MINUTES_A_STORY = 2.7
"""About 490 characters."""
PHOTO_SIZE = (2400, 1800)
"""The largest that the album keeps."""


def photo(seed: int) -> io.BytesIO:
    """Blotches with grain, which compress about as a scan does."""
    chance, file = np.random.default_rng(seed), io.BytesIO()
    blotches = Image.fromarray(chance.integers(30, 220, (18, 24, 3), dtype=np.uint8)).resize(PHOTO_SIZE)
    grain = chance.integers(0, 24, (*PHOTO_SIZE[::-1], 1), dtype=np.uint8)
    Image.fromarray(np.asarray(blotches) + grain).save(file, "JPEG", quality=86)
    return file


def family(stories: int, photos: int) -> "Scope":
    """Every story is confirmed, and has sound for its QR code."""
    from django.db import transaction

    from benchmarks.history import elder_with
    from core import clock
    from core.access import COMPANION, Purpose, access_elder
    from core.media.photos import Photo
    from core.models import Access, Membership, Recording, Role, SourceKind, Speaker, User
    from core.sources import conversations
    from stories import review
    from stories.album import keeping
    from stories.models import StoryThread
    from stories.prose.revisions import Cited, add_revision

    elder, daughter = elder_with(0), User.objects.create_user(email="book@example.org", name="Benchmark")
    membership = Membership.objects.create(organisation=elder.organisation, user=daughter, is_owner=True)
    Access.objects.create(membership=membership, elder=elder, role=Role.OWNER)
    scope, listening = (
        access_elder(daughter, elder.pk, Purpose.EDIT),
        access_elder(COMPANION, elder.pk, Purpose.EXTRACT),
    )
    illustrated = random.Random(0).sample(range(stories), photos)
    for number in range(stories):
        with transaction.atomic():
            call = conversations.begin(listening, SourceKind.CALL)
            turns = [conversations.add_turn(call, Speaker.ELDER, line) for line in call_of(MINUTES_A_STORY, number)]
            call.turns.update(recording=Recording.objects.create(conversation=call), audio_start_ms=0, audio_end_ms=1)
            thread = StoryThread.objects.create(elder=elder, title=f"第{number + 1}件事", last_discussed_at=clock.now())
            add_revision(thread, [Cited(t.text, [conversations.cite(listening, t, 0, len(t.text))]) for t in turns])
            review.confirm(scope, thread.pk, version=thread.version)
        if number in illustrated:
            picture = Photo(photo(number).getvalue(), *PHOTO_SIZE)
            keeping.add(scope, picture, caption="那一年在院子里的合影", story_ids=[thread.pk])
    return scope


def peak_megabytes(whose: int) -> float:
    return resource.getrusage(whose).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(stories: int, photos: int) -> None:
    from core.models import Job
    from core.work import jobs
    from providers.machine import typesetter
    from stories.books import editions
    from stories.listening.models import VoiceLink

    typesetter.require(print)
    edition = editions.request(family(stories, photos))
    began, processor = time.perf_counter(), sum(os.times()[:4])
    jobs.run(Job.objects.get(target_id=edition.pk).pk)
    seconds, processor = time.perf_counter() - began, sum(os.times()[:4]) - processor
    edition.refresh_from_db()
    if not edition.is_ready:
        sys.exit(f"The book was not made: {edition.state} {edition.fault}")
    worker, typst = peak_megabytes(resource.RUSAGE_SELF), peak_megabytes(resource.RUSAGE_CHILDREN)
    print(f"{edition.page_count} pages, {photos} photos, {VoiceLink.objects.count()} QR codes")
    print(f"{seconds:.1f} s ({processor:.1f} s of processor, the database's aside)")
    print(f"{worker + typst:.0f} MB at most: the worker's peak of {worker:.0f} and Typst's of {typst:.0f}")
    print(", ".join(f"{name} {getattr(edition, name).size / 1e6:.0f} MB" for name in ("pdf", "epub", "docx")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stories", type=int, default=200)
    parser.add_argument("--photos", type=int, default=100)
    options = parser.parse_args()
    if not 0 <= options.photos <= options.stories:
        parser.error("a story has one photo at most")
    with fresh_database():
        measure(options.stories, options.photos)


if __name__ == "__main__":
    main()
