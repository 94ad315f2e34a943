from dataclasses import dataclass

import pytest

from core.models import User
from devices import identity, pairing
from devices.models import Device
from opsconfig import releases
from opsconfig.evaluation import lineup, runs, suite
from opsconfig.evaluation.models import Run
from opsconfig.publishing import bundles, rollout
from providers import registry
from tests.admin.conftest import operator, ops  # noqa: F401
from tests.support.factories import ElderFactory

KEY = "loopback-key-for-a-bundle"


@dataclass
class Desk:
    """An operator's hands."""

    actor: User

    @property
    def signed(self):
        return {"actor": self.actor, "reason": "试一试"}

    def draft(self, **fields):
        return bundles.draft(**self.signed | fields)

    def evaluated(self, bundle=None, state=Run.State.PASSED, **fields):
        """With the record of a run, without the minutes that one takes."""
        bundle = bundle or self.draft(**fields)
        run = runs.begin(bundle, suite.required())
        Run.objects.filter(pk=run.pk).update(state=state, providers=lineup.remote(bundle))
        return bundle

    def release(self, **fields):
        bundle = self.evaluated(**fields)
        rollout.roll_out(bundle, percent=100, **self.signed)
        return bundle


@pytest.fixture
def desk(operator, monkeypatch):  # noqa: F811
    monkeypatch.setenv("WEILU_KEY_TEST", KEY)
    yield Desk(operator)
    registry.reset()


def paired(elder=None):
    device, token = identity.admit("test")
    pairing.pair_as_operator(elder or ElderFactory(), device.code)
    device = Device.objects.get(pk=device.pk)
    device.token = token
    return device


def running(*devices):
    """The number of the bundle that each would get for a call now."""
    fresh = [Device.objects.get(pk=device.pk) for device in devices]
    return [releases.persona_for(device.elder, device).bundle for device in fresh]
