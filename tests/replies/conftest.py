import pytest

from providers import registry
from providers.ports import Unavailable


@pytest.fixture(autouse=True)
def embedder_down(request, monkeypatch):
    """Replies must hold with every provider down, so that is how they are tested unless one asks for the embedder."""

    def unavailable():
        raise Unavailable("no embedder")

    if "embedder" not in request.fixturenames:
        monkeypatch.setattr(registry, "local_embedder", unavailable)


@pytest.fixture
def embedder():
    return registry.local_embedder()
