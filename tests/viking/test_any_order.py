"""Any sequence of writes, corrections, deletions, crashes and faults converges, and recalls nothing deleted."""

import copy
import os
import random
from contextlib import suppress
from itertools import count
from unittest import mock

import pytest
from django.db import transaction

from companion.models import ExtractionRun
from core import consents
from core.access import Purpose, access_elder
from core.custody import personal_data
from core.models import Job
from core.sources import retraction
from memory import changes, review
from memory.graph.profile import building
from memory.viking import identities, recall, status
from memory.viking.models import Record
from providers.viking.client import Viking
from tests.support.factories import ElderFactory, caregiver, companion_scope, remembered
from tests.support.viking_server import FAULTS
from tests.viking.world import TRANSCRIPTS, running, user_of

EXAMPLES = int(os.environ.get("VIKING_EXAMPLES", 2))
STEPS = ["write"] * 4 + ["work"] * 5 + ["correct", "delete", "fault", "crash"] * 2
STEPS += ["confirm", "seal", "erase_call", "toggle_consent", "lose", "plant", "back_up", "restore"]
THINGS = [
    "apples",
    "bridges",
    "cats",
    "dahlias",
    "eels",
    "ferries",
    "geese",
    "harps",
    "inks",
    "jade",
    "kites",
    "lathes",
    "maps",
    "nets",
    "oars",
]


class Crash(BaseException):
    """Nothing catches it, as nothing catches a kill."""


class Life:
    """Each step takes a number, with which it chooses. `live` is what should be remembered, worked out apart."""

    def __init__(self, world):
        self.world, self.elder, self.numbers = world, ElderFactory(script="en"), count()
        self.scope = access_elder(caregiver(self.elder), self.elder.pk, Purpose.MANAGE)
        self.live, self.agrees, self.backup, self.forbidden = {}, True, None, set()

    def fact(self):
        number = next(self.numbers)
        return f"I keep {THINGS[number % len(THINGS)]} no{number}x."

    def pick(self, number):
        return self.live.pop(sorted(self.live)[number % len(self.live)]) if self.live else None

    def write(self, number):
        memory = remembered(self.elder, self.fact())
        call = memory.spans.get().turn.conversation
        ExtractionRun.objects.create(conversation=call, generation=1, format_version=1, engine="test")
        changes.note(self.elder)
        self.live[memory.content] = memory
        if number % 3 == 0:
            building.rebuild(Job(elder=self.elder))

    def correct(self, number):
        if old := self.pick(number):
            new = review.correct(self.scope, old.pk, self.fact())
            self.live[new.content] = new
            self.forbidden.add(old.content)

    def confirm(self, number):
        if memory := self.pick(number):
            self.live[memory.content] = review.confirm(self.scope, memory.pk)

    def delete(self, number):
        if memory := self.pick(number):
            review.delete(self.scope, memory.pk)
            self.forbidden.add(memory.content)

    def seal(self, number):
        if memory := self.pick(number):
            retraction.seal(self.scope, [retraction.Passage(s.turn, s.start, s.end) for s in memory.spans.all()])
            self.forbidden.add(memory.content)

    def erase_call(self, number):
        if (memory := self.pick(number)) and memory.replaces_id:
            self.live[memory.content] = memory
        elif memory:
            personal_data.erase_conversation(self.scope, memory.spans.get().turn.conversation_id)
            self.forbidden.add(memory.content)

    def toggle_consent(self, number):
        self.agrees = not self.agrees
        if self.agrees:
            consents.grant(self.scope, "providers", basis="own")
        else:
            consents.withdraw(self.scope, "providers")

    def fault(self, number):
        faults = sorted(set(FAULTS) - {"hang"})
        self.world.server.fail(faults[number % len(faults)], path=("add", "delete", "update", "")[number // 10 % 4])
        self.work(number)

    def work(self, number):
        before = len(self.world.server.requests)
        self.world.work(after=(0, 5, 20, 60, 700)[number % 5])
        sent = str(self.world.server.requests[before:])
        assert not [text for text in (self.forbidden if self.agrees else ["I keep"]) if text in sent]

    def crash(self, number):
        """Just before or just after one of the next requests."""
        post, moments = Viking._post, count()

        def dying(viking, *arguments, **fields):
            if next(moments) == number % 6:
                raise Crash
            answer = post(viking, *arguments, **fields)
            if next(moments) == number % 6:
                raise Crash
            return answer

        with mock.patch.object(Viking, "_post", dying), suppress(Crash):
            self.work(number)

    def lose(self, number):
        if stored := list(self.world.collection.items):
            self.world.collection.remove(stored[number % len(stored)])

    def plant(self, number):
        self.world.collection.put(user_of(self.elder), "No one said this.")

    def back_up(self, number):
        self.backup = transaction.savepoint(), copy.copy(self.live), self.agrees, set(self.forbidden)

    def restore(self, number):
        if self.backup:
            (point, self.live, self.agrees, self.forbidden), self.backup = self.backup, None
            transaction.savepoint_rollback(point)
            identities.recheck_all()

    def expected(self):
        return sorted(self.live) if self.agrees else []


@pytest.mark.parametrize("mode", [{}, TRANSCRIPTS], ids=["mirror", "sessions"])
@pytest.mark.parametrize("seed", range(EXAMPLES))
def test_viking_ends_with_exactly_what_is_remembered(db, mode, seed):
    chance = random.Random(f"{seed}{mode}")
    steps = [(chance.choice(STEPS), chance.randrange(120)) for _ in range(24)]
    print(steps)
    with running(**mode) as world, mock.patch.object(recall, "REST_SECONDS", 0):
        life = Life(world)
        for step, number in [("write", 0), ("work", 0), *steps]:
            getattr(life, step)(number)
            faults, world.server.faults = world.server.faults, []
            assert set(world.found(life.elder)) <= set(life.expected())
            world.server.faults = faults

        world.server.faults = []
        world.settle()
        # The daily comparison, for what was lost or planted after the last one.
        world.work(after=24 * 3600 + 1)
        world.settle()
        assert sorted(text.removeprefix("用户说：") for text in world.events(life.elder)) == life.expected()
        assert not [text for text in life.forbidden if text[2:-1] in world.profile(life.elder)]
        assert life.agrees or not world.profile(life.elder)
        assert len(world.found(life.elder)) == min(len(life.expected()), recall.HITS)
        assert not status.of_elder(companion_scope(life.elder)).is_pending
        assert not Record.objects.exclude(leased_until=None).exists()
