import os

import pytest

from config.embedded import supervisor
from config.embedded.lease import leased
from config.embedded.service import Launch
from config.embedded.valkey import Valkey
from config.home import SetupError
from tests.launcher.installation import Installation, eventually


class Sickly(Valkey):
    failed_starts = 0

    def prepare(self, port, guard):
        self.failed_starts -= 1
        return Launch(["false"]) if self.failed_starts >= 0 else super().prepare(port, guard)


def test_a_server_that_dies_while_it_is_being_revived_is_tried_again_but_not_for_ever(tmp_path, monkeypatch):
    monkeypatch.setenv("WEILU_HOME", str(tmp_path))
    monkeypatch.setenv("REDIS_URL", os.environ["REDIS_URL"])
    with leased(service := Sickly()) as (lease,):
        watching = supervisor.Supervisor([lease])

        def kill_and_revive(failed_starts):
            service.failed_starts = failed_starts
            Installation(tmp_path, tmp_path).server(service.program).kill()
            eventually(lambda: not lease.is_alive())
            for _round in range(failed_starts + 1):
                watching.revive()

        kill_and_revive(failed_starts=1)
        assert lease.is_alive()
        with pytest.raises(SetupError, match="Valkey keeps stopping"):
            kill_and_revive(failed_starts=supervisor.MOST_DEATHS)
