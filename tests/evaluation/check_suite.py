"""The whole suite, which takes minutes: `./run test tests/evaluation/check_suite.py`."""

import pytest

from opsconfig.evaluation import gate, runs, suite
from opsconfig.evaluation.record import Mark
from tests.evaluation.conftest import drafted

pytestmark = pytest.mark.usefixtures("transactional_db")


def test_the_shipped_bundle_passes_beside_itself():
    bundle = drafted(end_of_turn_ms=1500)
    run = runs.begin(bundle, suite.whole())
    runs.carry_out(run)
    assert gate.objection(bundle) == ""
    for side in run.figures.values():
        assert side["counts"][Mark.MISSED_RECALL] == side["counts"][Mark.UNANSWERED] == 0


def test_a_long_wait_is_clearly_slower():
    run = runs.begin(drafted(end_of_turn_ms=3500), suite.whole().only(["small-talk-hans", "small-talk-hant"]))
    runs.carry_out(run)
    assert [objection["reason"] for objection in run.objections] == ["slower"]
