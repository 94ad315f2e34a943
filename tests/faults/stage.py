"""One `weilu up` on disks of its own, with its elders enrolled and the world outside it on loopback."""

import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager, suppress

import psutil
import psycopg
from celery import Celery

from config.embedded import supervisor
from tests.faults import words
from tests.faults.callers import Caller
from tests.faults.disks import Disk
from tests.faults.outside import Providers
from tests.launcher.installation import Installation, alive, eventually
from tests.support.call_client import Tablet
from tests.support.receiver import Receiver

ENROL = """
from core.access import Purpose, access_elder
from core.notifications import contacts, details
from devices import pairing
from tests.support.factories import ElderFactory, caregiver
for place, code in enumerate({codes}):
    outside = ["providers"] if place % 2 == 0 else []
    elder = ElderFactory(consents=["conversations", "family", "health", "audio", *outside])
    scope = access_elder(caregiver(elder), elder.pk, Purpose.MANAGE)
    form = details.Webhook(dict(url=f"{url}/{{place}}"))
    assert form.is_valid()
    contacts.add_channel(scope, contacts.add(scope, name="Min").pk, "webhook", form)
    pairing.pair(scope, code)
    print(elder.pk)
"""


class Stage:
    """Every other elder has agreed to outside providers, so both engines are at work."""

    def __init__(self, stack, folder, seed, elders):
        self.disk = stack.enter_context(Disk(folder / "home", megabytes=400))
        self.media = stack.enter_context(Disk(self.disk.folder / "media", megabytes=16))
        self.providers, self.receiver = stack.enter_context(Providers(seed)), stack.enter_context(Receiver())
        self.weilu = Installation(self.disk.folder, folder)
        stack.callback(self.weilu.close)
        settings = {"WEILU_ALERT_PRIVATE_NETWORKS": "127.0.0.1", "no_proxy": "127.0.0.1", "NO_PROXY": "127.0.0.1"}
        self.up = self.weilu.up(**settings, **self.providers.settings)
        self.launcher = psutil.Process(self.up.process.pid)
        self.database_url = self._url("postgresql://weilu", "postgres", "postgres_password", "weilu")
        self.broker_url = self._url("redis://", "valkey-server", "valkey_password", "0")
        tablets = [Tablet(f"http://127.0.0.1:{self.up.port}") for _ in range(elders)]
        code = ENROL.format(codes=[tablet.code for tablet in tablets], url=self.receiver.url)
        enrolled = self.weilu.python(code, **settings).finish()
        assert enrolled.code == 0, enrolled.stderr
        self.surnames = dict(zip(enrolled.stdout.split(), words.SURNAMES, strict=False))
        """By the elder's id."""
        self.callers = [
            Caller(surname, tablet, words.Words(surname, seed))
            for surname, tablet in zip(words.SURNAMES, tablets, strict=False)
        ]
        self.outages = defaultdict(list)
        """When each ended, by what was killed."""

    def connect(self):
        return psycopg.connect(self.database_url, autocommit=True, connect_timeout=10)

    def query(self, sql):
        with self.connect() as connection:
            return connection.execute(sql).fetchall()

    def run_task(self, name):
        """As the scheduler would, a little later."""
        with Celery(broker=self.broker_url, set_as_current=False) as app:
            app.send_task(name, ignore_result=True)

    def family(self, name):
        """A server or a child of this launcher, with its own children. Empty while it is being started."""
        with suppress(psutil.NoSuchProcess, FileNotFoundError, ValueError, StopIteration):
            head = self.weilu.server(name) if name in ("postgres", "valkey-server") else self.up.child(name)
            if self.launcher in head.parents():
                return alive([head, *head.children(recursive=True)])
        return []

    def pace(self, name):
        """Waits until one more death will not make the launcher give up, as it should on what keeps dying."""
        if len(ended := self.outages[name]) >= supervisor.MOST_DEATHS - 1:
            time.sleep(max(0, ended[1 - supervisor.MOST_DEATHS] + supervisor.WITHIN_SECONDS + 2 - time.monotonic()))

    def await_health(self):
        def is_healthy():
            assert self.up.process.poll() is None, f"Weilu stopped: {self.up.stderr[-500:]}"
            with suppress(OSError):
                return self.up.get("/healthz") == 200

        eventually(is_healthy)

    def _url(self, opening, program, password_file, name):
        home = self.weilu.home
        password, port = (home / password_file).read_text(), (home / "run" / f"{program}.port").read_text()
        return f"{opening}:{password}@127.0.0.1:{port}/{name}"


@contextmanager
def staged(folder, seed, elders):
    with ExitStack() as stack:
        yield Stage(stack, folder, seed, elders)
