"""What she may say, and which words it then covers."""

import tomllib
from datetime import timedelta
from pathlib import Path

import pytest

from companion.calling import intake
from companion.privacy.requests import find_request
from core import clock
from core.sources import overlays
from providers.local.embedder import MiniLM
from providers.ports import ProviderError
from tests.support.factories import ElderFactory, companion_scope

HERE = Path(__file__).parent
REQUESTS = tomllib.loads((HERE / "requests.toml").read_text("utf-8"))
SCENES = [
    [line for line in scene.splitlines() if not line.startswith("#")]
    for scene in (HERE / "passages.txt").read_text("utf-8").strip().split("\n\n")
]


@pytest.mark.parametrize("ask", REQUESTS)
def test_a_request_is_heard_however_she_words_it(ask):
    heard = {text: request.ask if (request := find_request(text)) else "nothing" for text in REQUESTS[ask]}
    assert [f"{text} -> {found}" for text, found in heard.items() if found != ask] == []


def test_an_unlisted_wording_is_heard_with_the_embedder_down(monkeypatch):
    def fail(self, texts):
        tried.append(texts)
        raise ProviderError("down")

    tried = []
    monkeypatch.setattr(MiniLM, "embed", fail)
    assert find_request.__wrapped__("你别给我到处嚷嚷").ask == "seal" and tried


def test_a_request_covers_the_passage_and_spares_the_rest(db):
    faults = [fault for scene in SCENES for fault in _faults(scene)]
    assert not faults, "\n".join(faults)


def _faults(scene):
    scope, began = companion_scope(ElderFactory()), clock.now()
    calls = [[line.split("|") for line in call.strip().splitlines()] for call in "\n".join(scene).split("\n=")]
    for day, call in enumerate(calls):
        with clock.at(began + timedelta(days=day)):
            intake.save_transcript(scope, [intake.UploadedLine("elder", "".join(p[2:] for p in turn)) for turn in call])
    shown = " ".join(map(overlays.shown, scope.turns()))
    pieces = [piece for call in calls for turn in call for piece in turn]
    return [piece for piece in pieces if piece[0] == ("-" if piece[2:-1] in shown else "+")]
