"""A loopback Viking and the worker, on a clock that the test moves."""

from contextlib import ExitStack, contextmanager
from datetime import timedelta
from unittest import mock

from django.utils import timezone

from companion import boundaries
from core import clock
from memory.search.recall import Recalled
from memory.viking import recall, status, syncing
from memory.viking.models import Identity
from providers.viking import port
from tests.support.factories import companion_scope
from tests.support.viking_server import VikingServer
from tests.support.viking_server.collection import PROFILE

TRANSCRIPTS = {"TRANSCRIPTS": "kept-by-viking"}


class World:
    def __init__(self):
        self.ahead, self._real = timedelta(), timezone.now
        self.server = VikingServer(index_delay=15, now=lambda: self.now().timestamp())
        self.collection = self.server.collection
        # Whatever is asked, it offers everything of hers.
        self.collection.score = lambda query, text: 0.9

    def now(self):
        return self._real() + self.ahead

    def work(self, after=0):
        self.ahead += timedelta(seconds=after)
        syncing.run(seconds=60)

    def settle(self):
        """The worker goes on, skipping idle time, until nothing is pending."""
        self.work()
        for _ in range(60):
            if not (status.backlog().pending or Identity.objects.filter(status.UNKNOWN).exists()):
                return
            due = Identity.objects.exclude(due_at=None).earliest("due_at").due_at
            self.work(after=max(20, (due - clock.now()).total_seconds()))
        raise AssertionError("it never settled")

    def events(self, elder):
        return self.collection.texts(user_of(elder))

    def profile(self, elder):
        return "".join(self.collection.texts(user_of(elder), PROFILE))

    def found(self, elder):
        """What recall would take from Viking alone."""
        scope = companion_scope(elder)
        search = recall.Search.begin(scope, "随便说说", lambda: False)
        joined = search.join(Recalled(), boundaries.sayable(scope), lambda *_: True, 99) if search else Recalled()
        return sorted(memory.content for memory, _why in joined.memories)


def user_of(elder):
    return port.user_id(elder.organisation_id, elder.pk)


@contextmanager
def running(**settings):
    world = World()
    with ExitStack() as stack:
        stack.enter_context(world.server)
        stack.enter_context(world.server.configured(RECALL_TIMEOUT=1.5, **settings))
        stack.enter_context(mock.patch.object(clock, "timezone", mock.Mock(now=world.now)))
        stack.enter_context(mock.patch.object(syncing, "SHORTEST_ROUND_SECONDS", 60))
        yield world
